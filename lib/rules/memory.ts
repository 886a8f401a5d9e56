import { cite } from "@/lib/model/evidence";
import type { Citation } from "@/lib/model/source";
import { statusOf } from "@/lib/signals/status";
import { formatBytes } from "@/lib/util/units";
import { memoryAdvice } from "./advice";
import type { Issue, Rule, Target } from "./rule";
import { MEMORY_LIMIT } from "./shared-causes";

export const memory: Rule = {
  causes: [MEMORY_LIMIT],
  container(_, target) {
    const { container } = target;
    const { state, at } = container;
    if (state.status === "running")
      return state.previous?.oomKilled ? memoryIssue(target, cite(container, at["previous.reason"])) : undefined;
    return statusOf(container).id === "oom-killed"
      ? memoryIssue(target, cite(container, at.oomKilled, at.exitCode))
      : undefined;
  },
};

export function memoryIssue({ workload, container, name }: Target, evidence: Citation[], isAtStart = false): Issue {
  const { memory } = container.settings;
  const limit = memory ? formatBytes(memory) : null;
  const happens = isAtStart ? "is killed for its memory before it can start" : "runs out of memory";
  return {
    cause: MEMORY_LIMIT,
    isProven: true,
    restatesStatus: !isAtStart,
    subject: workload.reference,
    summary: limit
      ? `${name} ${happens} at its limit of ${limit}.`
      : `${name} ${happens}. ${memory === undefined ? "Its limit is not recorded." : "It has no limit of its own, so its host or a limit above it ran out."}`,
    fix: memoryAdvice(container, isAtStart),
    evidence: [...evidence, ...cite(container, container.at.memory)],
  };
}
