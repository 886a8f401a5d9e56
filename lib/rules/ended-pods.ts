import { Graph } from "@/lib/graph/graph";
import { cite } from "@/lib/model/evidence";
import { quoted } from "@/lib/util/text";
import { adviceFor } from "./advice";
import { cause, type Issue, type Rule, type Target } from "./rule";

const POD_ENDED = cause(
  "pod-ended",
  "Pod ended from outside",
  "A Pod was evicted, preempted, rejected or past its deadline, and none has taken its place.",
);

export const endedPods: Rule = { causes: [POD_ENDED], container: endedPod };

function endedPod(graph: Graph, { workload, container, name }: Target): Issue | undefined {
  const { podProblem } = container.state;
  if (!podProblem || graph.podOf(container)?.phase !== "Failed") return undefined;
  return {
    cause: POD_ENDED,
    isProven: true,
    restatesStatus: true,
    subject: workload.reference,
    summary: `The Pod of ${name} has failed with the reason ${podProblem.reason}${podProblem.message ? `: ${quoted(podProblem.message)}` : ""}.`,
    fix: adviceFor(container) ?? "Fix what the reason names, then recreate the Pod.",
    evidence: cite(container, container.at.podProblem),
  };
}
