import { Graph } from "@/lib/graph/graph";
import { hasFailed, type Container } from "@/lib/model/container";
import { cite } from "@/lib/model/evidence";
import { PROBE_KINDS, type Probe } from "@/lib/model/settings";
import { failingProbes, hasRecovered, hasSettled } from "@/lib/signals/current";
import { failedCheckOf, probeFailuresOf, wasKilledByProbe, type ProbeFailure } from "@/lib/signals/probes";
import { listOf, quoted } from "@/lib/util/text";
import { elapsed } from "@/lib/util/time";
import { formatDuration } from "@/lib/util/units";
import { cause, type Issue, type Rule, type Target } from "./rule";

const PROBE_WRONG_PORT = cause(
  "probe-wrong-port",
  "Probe on the wrong port",
  "A probe or a health check uses a port that is not the program's.",
);
const PROBE_WRONG_PROTOCOL = cause(
  "probe-wrong-protocol",
  "Probe in the wrong protocol",
  "A probe does not speak the protocol of its port.",
);
const PROBE_TOO_EARLY = cause(
  "probe-too-early",
  "Probe too early",
  "A probe has the container killed before it listens.",
);

export const probes: Rule = {
  causes: [PROBE_WRONG_PORT, PROBE_WRONG_PROTOCOL, PROBE_TOO_EARLY],
  container(graph, target) {
    const issue = wrongProbe(graph, target) ?? wrongHealthCheck(target) ?? earlyProbe(graph, target);
    return issue && { ...issue, isFallback: !issue.isProven };
  },
};

const GRACE_MS = 45_000;

/** Each probe with its failure, if it has one. A liveness probe comes first, because its kills make the others fail. */
function probesOf(graph: Graph, container: Container): (Probe & { event: ProbeFailure | undefined })[] {
  const events = failingProbes(graph, container);
  return PROBE_KINDS.flatMap((kind) => container.settings[`${kind}Probe`] ?? []).map((probe) => ({
    ...probe,
    event: graph.latest(events.filter(({ kind }) => kind === probe.kind)),
  }));
}

function wrongProbe(graph: Graph, target: Target): Issue | undefined {
  const { workload, container, name } = target;
  const { state, at } = container;
  const declared = container.ports?.filter(({ protocol }) => protocol === "tcp") ?? [];
  const probes = probesOf(graph, container);
  for (const { kind, port, protocol, event } of probes) {
    if (!event?.message || !port) continue;
    const evidence = cite(container, event.at, at[`${kind}Probe`]);
    const other = probes.find(
      (each) =>
        each.kind !== kind &&
        each.port === port &&
        each.protocol !== protocol &&
        each.protocol !== "TCP" &&
        (!each.event || kind === "liveness"),
    );
    const isNamedGrpc = [
      ...declared.filter((each) => each.port === port),
      ...graph.servicesOf(workload).flatMap(({ ports }) => ports.filter(({ target }) => Number(target) === port)),
    ].some(({ name }) => name?.startsWith("grpc"));
    const isHttpToGrpc =
      protocol.startsWith("HTTP") && (event.httpStatus === "415" || (isNamedGrpc && event.said === "cut-off"));
    if (
      event.said === "wrong-protocol" ||
      isHttpToGrpc ||
      (other && !other.event && protocol !== "TCP" && event.said !== "refused" && event.said !== "status")
    )
      return {
        cause: PROBE_WRONG_PROTOCOL,
        isProven: event.said === "wrong-protocol",
        subject: workload.reference,
        summary: `The ${kind} probe of ${name} speaks ${protocol} to port ${port}, which does not answer in it: ${quoted(event.message, 160)}.`,
        fix: other
          ? `Make it ${other.protocol}, as its ${other.kind} probe is.`
          : "Give the probe the protocol that the port speaks, or use tcpSocket.",
        evidence,
      };
    // A program that dies by itself refuses every port.
    const isUpToBeProbed =
      state.status === "running"
        ? kind !== "readiness" || !state.previous || !hasFailed(state.previous) || hasSettled(graph, container)
        : kind !== "readiness" && wasKilledByProbe(container);
    const isAnyones = graph.podOf(container)?.containers.some(({ ports }) => ports?.some((each) => each.port === port));
    const isConfigured = [
      ...(container.command?.argv ?? []),
      ...(container.env ?? []).map(({ value }) => value ?? ""),
    ].some((word) => new RegExp(String.raw`(^|[:=])${port}$`).test(word));
    const passing = probes.find((each) => each.port && each.port !== port && !each.event);
    const right = declared.length > 0 ? declared.map((each) => each.port) : passing?.port ? [passing.port] : [];
    if (!isUpToBeProbed || isAnyones || isConfigured || right.length === 0 || event.said !== "refused") continue;
    const isUsed =
      probes.some((each) => right.includes(each.port ?? 0)) ||
      graph.servicesOf(workload).some(({ ports }) => ports.some(({ target }) => right.includes(Number(target))));
    return {
      cause: PROBE_WRONG_PORT,
      isProven: isUsed,
      subject: workload.reference,
      summary: `The ${kind} probe of ${name} gets “connection refused” on port ${port}. The container's port is ${listOf(right.map(String))}. ${kind !== "readiness" && wasKilledByProbe(container) ? "So the kubelet keeps killing it." : "So it gets no traffic."}`,
      fix: `Set the port of its ${kind}Probe to ${right.join(" or ")}.`,
      evidence: [...evidence, ...cite(container, declared[0]?.at)],
    };
  }
  return undefined;
}

function wrongHealthCheck({ workload, container, name }: Target): Issue | undefined {
  const { state, ports, at } = container;
  const check = state.status === "running" ? failedCheckOf(container) : undefined;
  if (check?.signal?.id !== "refused" || !check.port || ports?.some(({ port }) => port === check.port))
    return undefined;
  const right = check.otherPort ? [String(check.otherPort.value)] : (ports ?? []).map(({ port }) => String(port));
  if (right.length === 0) return undefined;
  return {
    cause: PROBE_WRONG_PORT,
    isProven: false,
    restatesStatus: check.otherPort !== undefined,
    subject: workload.reference,
    summary: `The health check of ${name} gets “connection refused” on port ${check.port}. ${check.otherPort ? `${check.otherPort.name} is` : "The container exposes"} ${listOf(right)}.`,
    fix: `If the program listens on ${right.join(" or ")}, point the health check there.`,
    evidence: cite(container, check.at, at.healthTest, check.otherPort?.at ?? ports?.[0]?.at),
  };
}

function earlyProbe(graph: Graph, { workload, container, name }: Target): Issue | undefined {
  const { state, at } = container;
  const run = state.status === "running" ? state.previous : state;
  const lasted = run && elapsed(run.startedAt, run.finishedAt);
  const probe = container.settings.startupProbe ?? container.settings.livenessProbe;
  const event = probe && graph.latest(probeFailuresOf(container).filter(({ kind }) => kind === probe.kind));
  if (!probe || !event || lasted === null || !wasKilledByProbe(container)) return undefined;
  if (lasted > probe.allowanceMs + GRACE_MS || event.said !== "refused" || hasRecovered(graph, container))
    return undefined;
  return {
    cause: PROBE_TOO_EARLY,
    isProven: false,
    subject: workload.reference,
    summary: `The ${probe.kind} probe of ${name} has it killed before it listens: it allows about ${formatDuration(probe.allowanceMs)} for the start, and gets no answer in that time.`,
    fix: `${probe.kind === "startup" ? "Raise the probe's failureThreshold" : "Add a startupProbe, or raise initialDelaySeconds"}. If it still does not listen then, the fault is in the program.`,
    evidence: cite(container, event.at, at[`${probe.kind}Probe`]),
  };
}
