import { Graph } from "@/lib/graph/graph";
import { hasEnded, hasFailed, type Container } from "@/lib/model/container";
import { cite } from "@/lib/model/evidence";
import {
  currentSignals,
  explainedLineOf,
  failingLogs,
  failingProbes,
  fatalLineOf,
  hasRecovered,
  isStarting,
} from "@/lib/signals/current";
import { isAboutCall, textOf } from "@/lib/signals/logs";
import { failedCheckOf, wasKilledByProbe, type ProbeFailure } from "@/lib/signals/probes";
import { afterOf, endingPhrase, lastEndingPhrase, statusOf } from "@/lib/signals/status";
import { lowerFirst, plural, quoted } from "@/lib/util/text";
import { adviceFor } from "./advice";
import { cause, type Issue, type Rule, type Target } from "./rule";

const PROGRAM_FAILED = cause("program-failed", "Program fails", "It fails, and no other rule explains why.");

/** The last resort: that it fails is known, and why is not. */
export const program: Rule = { causes: [PROGRAM_FAILED], container: programIssue };

function howItFails(container: Container, probe: ProbeFailure | undefined): string {
  const { state } = container;
  const { code, headline } = statusOf(container);
  if (state.status !== "running" && code !== "unhealthy" && !(probe && wasKilledByProbe(container))) {
    const hasRun = hasEnded(state) && state.exitCode !== null && code !== "dead" && code !== "interrupted";
    const restarts = state.restartCount ? `, and has been restarted ${plural(state.restartCount, "time")}` : "";
    return hasRun
      ? `${code === "crash-loop" ? "is in a crash loop" : "is down"}: it ${lastEndingPhrase(container)}${afterOf(container)}${restarts}`
      : `is down (${lowerFirst(headline)})`;
  }
  if (probe) return `fails its probe: ${quoted(probe.message ?? "", 200)}`;
  const output = failedCheckOf(container)?.output.trim();
  if (code === "unhealthy") return `fails its health check${output ? `: ${quoted(output, 200)}` : ""}`;
  if (state.previous && hasFailed(state.previous)) return `is up again after it ${endingPhrase(state.previous)}`;
  return state.ready === false ? "is up, and not ready" : "keeps being restarted";
}

function programIssue(graph: Graph, { workload, container, name }: Target): Issue | undefined {
  if (isStarting(graph, container) || hasRecovered(graph, container)) return undefined;
  const { state, at } = container;
  const isUp = state.status === "running";
  const probe = graph.latest(failingProbes(graph, container));
  const signal =
    explainedLineOf(container) ??
    currentSignals(graph, container).find((each) => isAboutCall(each) || each.fromEnd < 2);
  const fatal = signal ?? fatalLineOf(container);
  const [log] = failingLogs(container);
  const last = log?.lines.findLastIndex((line) => textOf(line) !== "") ?? -1;
  const line =
    fatal ??
    (log && last >= 0 && !isUp && !probe
      ? { text: textOf(log.lines[last] ?? ""), at: `${log.at}/${last}` }
      : undefined);
  const said = line
    ? ` Its log ${fatal ? "says" : "ends with"} ${quoted(line.text, 200)}${signal?.means ? `: ${signal.means}` : ""}.`
    : "";
  return {
    cause: PROGRAM_FAILED,
    isProven: false,
    isFallback: true,
    restatesStatus: true,
    quoted: line?.at,
    subject: workload.reference,
    summary: `${name} ${howItFails(container, probe)}.${said}`,
    fix:
      adviceFor(container) ??
      (log
        ? "Start from the end of its log, and from what changed since it last worked."
        : "Its log is not in the dump. Add it, and the cause may be named."),
    evidence: cite(
      container,
      line?.at,
      probe?.at,
      isUp && state.ready === false ? at.ready : undefined,
      at.status,
      isUp ? at.restartCount : at.exitCode,
    ),
  };
}
