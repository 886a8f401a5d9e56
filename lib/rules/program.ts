import { imageOf } from "@/lib/graph/images";
import { hasFailed, type Container } from "@/lib/model/container";
import type { Citation } from "@/lib/model/source";
import { formatBytes } from "@/lib/util/units";
import { endingPhrase } from "@/lib/views/verdict/ending";
import { judge, outcomeOf } from "@/lib/views/verdict/judge";
import { quoted } from "@/lib/views/verdict/judgement";
import { hasOom, survivedOomClaim } from "@/lib/views/verdict/oom";
import { isAboutCall } from "@/lib/signals/logs";
import { tellingLine } from "@/lib/signals/fatal-lines";
import { withoutTimestamp } from "@/lib/signals/timestamps";
import { cite, type Issue, type Target } from "./rule";
import { failingLogs, failingProbes, lastSignals, wasKilled } from "@/lib/signals/current";
import type { Graph } from "@/lib/graph/graph";

// Faults of a program that did start, which lie in the container itself.

export function memoryFault({ workload, container, name }: Target, evidence: Citation[], isAtStart = false): Issue {
  const { memory } = container.settings;
  const limit = memory ? formatBytes(memory) : null;
  const happens = isAtStart ? "is killed for its memory before it can start" : "runs out of memory";
  return {
    code: "memory-limit",
    isProven: true,
    subject: workload.reference,
    summary: limit
      ? `${name} ${happens} at its limit of ${limit}.`
      : `${name} ${happens}. ${memory === undefined ? "Its limit is not recorded." : "It has no limit of its own, so its host or a limit above it ran out."}`,
    fix: limit
      ? `Raise its memory limit above ${limit}${isAtStart ? "" : ", or make the program use less"}.`
      : "Find what uses the memory, and give it a limit.",
    evidence: [...evidence, ...cite(container, container.at.memory)],
  };
}

export function outOfMemory(_: Graph, target_: Target): Issue | undefined {
  const { container } = target_;
  const { state, at } = container;
  if (state.status === "running")
    return state.previous?.oomKilled ? memoryFault(target_, cite(container, at["previous.reason"])) : undefined;
  const { code } = outcomeOf(container);
  const isFatal = code === "oom-killed" || (code === "crash-loop" && hasOom(container) && !survivedOomClaim(container));
  return isFatal ? memoryFault(target_, cite(container, at.oomKilled, at.exitCode)) : undefined;
}

export function endedPod(graph: Graph, { workload, container, name }: Target): Issue | undefined {
  const { podProblem } = container.state;
  if (!podProblem || graph.podOf(container)?.phase !== "Failed") return undefined;
  return {
    code: "pod-ended",
    isProven: true,
    subject: workload.reference,
    summary: `The Pod of ${name} has failed with the reason ${podProblem.reason}${podProblem.message ? `: ${quoted(podProblem.message)}` : ""}.`,
    fix: usualFix(container) ?? "Mend what the reason names, then make the Pod again.",
    evidence: cite(container, container.at.podProblem),
  };
}

const usualFix = (container: Container): string | undefined =>
  judge(container).claims.find(({ kind }) => kind === "fix")?.text;

/** The 32-bit programs that a 64-bit host can usually run. */
const ALSO_RUNS: Record<string, string> = { amd64: "386", arm64: "arm" };

export function architectureFault(graph: Graph, { workload, container, name }: Target, evidence: Citation[]): Issue {
  // A tag may have moved on to another image since, so it counts only where the container's own is not captured.
  const image =
    imageOf(graph.scope, container) ?? graph.all("image").find(({ tags }) => tags.includes(container.image ?? ""));
  const host = graph.find("Node", null, graph.podOf(container)?.node ?? null) ?? graph.all("host")[0];
  const [built, runs] = [image?.architecture, host?.architecture];
  return {
    code: "wrong-architecture",
    isProven: Boolean(built && runs && built !== runs && built !== ALSO_RUNS[runs]),
    subject: workload.reference,
    ...architectureWords(name, container, built, runs),
    evidence: [
      ...evidence,
      ...(image ? cite(image, image.at.architecture) : []),
      ...(host ? cite(host, host.at.architecture) : []),
    ],
  };
}

function architectureWords(
  name: string,
  { image }: Container,
  built: string | null | undefined,
  runs: string | null | undefined,
): Pick<Issue, "summary" | "fix"> {
  const platform = runs ? `linux/${runs}` : "the host's platform";
  const fails = `${name} fails with “exec format error”`;
  if (!built || !runs)
    return {
      summary: `${fails}: its program is built for another CPU${runs ? ` than the host's ${runs}` : ""}, or is a script with no #! line.`,
      fix: `Check the script's first line. If it has a #!, build or pull the image for ${platform}.`,
    };
  if (built === runs)
    return {
      summary: `${fails}, although its image is marked ${built} like its host: the program in it is built for another CPU, or is a script with no #! line.`,
      fix: `Check the script's first line, or that the build compiles the program for ${platform}.`,
    };
  return {
    summary: `The image ${image} of ${name} is built for ${built}, and its host is ${runs}.`,
    fix: `Build or pull the image for ${platform}.`,
  };
}

export function fatalLineOf(container: Container): { text: string; evidence: Citation[] } | undefined {
  for (const { lines, at } of failingLogs(container)) {
    const line = tellingLine(lines);
    if (line)
      return { text: withoutTimestamp(lines[line.index] ?? ""), evidence: cite(container, `${at}/${line.index}`) };
  }
  return undefined;
}

/** The last resort: that it fails is known, and why is not. */
export function programFault(graph: Graph, { workload, container, name }: Target): Issue {
  const { state, at } = container;
  const probe = graph.latest(failingProbes(graph, container), /./);
  const [log] = failingLogs(container);
  const lastIndex = log?.lines.findLastIndex((line) => withoutTimestamp(line).trim() !== "") ?? -1;
  const signal = lastSignals(container).find((each) => isAboutCall(each) || each.fromEnd < 2);
  const isUp = state.status === "running";
  const fatal = signal ? { text: signal.text, evidence: cite(container, signal.at) } : fatalLineOf(container);
  const last =
    log && lastIndex >= 0 && !isUp
      ? { text: withoutTimestamp(log.lines[lastIndex] ?? ""), evidence: cite(container, `${log.at}/${lastIndex}`) }
      : undefined;
  const check = state.health?.status === "unhealthy" ? state.health.probes.at(-1)?.output.trim() : undefined;
  const what =
    !isUp && !(probe && wasKilled(graph, container))
      ? `is down. ${judge(container).claims[0]?.text.replace(/\.$/, "")}`
      : probe
        ? `fails its probe: ${quoted(probe.message ?? "", 200)}`
        : state.health?.status === "unhealthy"
          ? `fails its health check${check ? `: ${quoted(check, 200)}` : ""}`
          : state.previous && hasFailed(state.previous)
            ? `is up again after it ${endingPhrase(state.previous)}`
            : state.ready === false
              ? "is up, and not ready"
              : "keeps being restarted";
  const line = fatal ?? (probe ? undefined : last);
  return {
    code: "program-failed",
    isProven: false,
    subject: workload.reference,
    summary: `${name} ${what}.${line ? ` Its log ${fatal ? "says" : "ends with"} ${quoted(line.text, 200)}.` : ""}`,
    fix:
      usualFix(container) ??
      (log
        ? "Start from the end of its log, and from what changed since it last worked."
        : "Its log is not in the dump. Add it, and the cause may be named."),
    evidence: [
      ...(line?.evidence ?? []),
      ...cite(
        container,
        probe?.at,
        isUp && state.ready === false ? at.ready : undefined,
        at.status,
        isUp ? at.restartCount : at.exitCode,
      ),
    ],
  };
}
