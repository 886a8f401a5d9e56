import { hasFailed, type Container } from "@/lib/model/container";
import { listOf } from "@/lib/util/text";
import { elapsed } from "@/lib/util/time";
import { formatDuration } from "@/lib/util/units";
import { quoted } from "@/lib/views/verdict/judgement";
import { cite, type Issue, type Target } from "./rule";
import { failingProbes, wasKilled } from "@/lib/signals/current";
import type { Graph } from "@/lib/graph/graph";

const KINDS = ["liveness", "startup", "readiness"] as const;
type Kind = (typeof KINDS)[number];

interface Probe {
  kind: Kind;
  protocol: string;
  port: number | undefined;
  /** How long a container has before this probe gives up. */
  allowance: number;
}

const NO_ANSWER = /connection refused|failed to connect|couldn't connect|can't connect|could not connect/i;
const OTHER_PROTOCOL =
  /malformed HTTP|HTTP response to HTTPS|not look like a TLS|HTTP request (was sent )?to (an )?HTTPS|server preface|frame too large|does not implement the grpc health/i;
const GRACE = 45_000;

function probeOf({ settings, ports }: Container, kind: Kind): Probe | undefined {
  const text = settings[`${kind}Probe`];
  if (!text) return undefined;
  const [, type = "", scheme, port] = /^(\S+) (?:(https?):\/\/)?[^\s:]*(?::([\w-]+))?/.exec(text) ?? [];
  const number = (name: string): number => Number(new RegExp(`${name}=(\\d+)`).exec(text)?.[1] ?? 0);
  return {
    kind,
    protocol: scheme?.toUpperCase() ?? { grpc: "gRPC", "tcp-socket": "TCP" }[type] ?? type,
    port: type === "exec" ? undefined : Number(port) || ports?.find(({ name }) => name === port)?.port,
    allowance: (number("delay") + number("period") * number("#failure")) * 1000,
  };
}

/** Each probe with its failure, if it has one. A liveness probe comes first, because its kills make the others fail. */
function probesOf(graph: Graph, container: Container) {
  const events = failingProbes(graph, container);
  return KINDS.flatMap((kind) => probeOf(container, kind) ?? []).map((probe) => ({
    ...probe,
    event: graph.latest(events, /./, new RegExp(`^${probe.kind}`, "i")),
  }));
}

export function wrongProbe(graph: Graph, target_: Target): Issue | undefined {
  const { workload, container, name } = target_;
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
      protocol.startsWith("HTTP") &&
      (/statuscode: 415/.test(event.message) || (isNamedGrpc && /EOF|reset by peer|broken/.test(event.message)));
    if (
      OTHER_PROTOCOL.test(event.message) ||
      isHttpToGrpc ||
      (other && !other.event && protocol !== "TCP" && !/refused|statuscode/.test(event.message))
    )
      return {
        code: "probe-wrong-protocol",
        isProven: OTHER_PROTOCOL.test(event.message),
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
        ? kind !== "readiness" || !state.previous || !hasFailed(state.previous)
        : kind !== "readiness" && wasKilled(graph, container);
    const isAnyones = graph.podOf(container)?.containers.some(({ ports }) => ports?.some((each) => each.port === port));
    const isConfigured = [
      ...(container.command?.argv ?? []),
      ...(container.env ?? []).map(({ value }) => value ?? ""),
    ].some((word) => new RegExp(String.raw`(^|[:=])${port}$`).test(word));
    const passing = probes.find((each) => each.port && each.port !== port && !each.event);
    const right = declared.length > 0 ? declared.map((each) => each.port) : passing?.port ? [passing.port] : [];
    if (!isUpToBeProbed || isAnyones || isConfigured || right.length === 0 || !NO_ANSWER.test(event.message)) continue;
    const isUsed =
      probes.some((each) => right.includes(each.port ?? 0)) ||
      graph.servicesOf(workload).some(({ ports }) => ports.some(({ target }) => right.includes(Number(target))));
    return {
      code: "probe-wrong-port",
      isProven: isUsed,
      subject: workload.reference,
      summary: `The ${kind} probe of ${name} asks port ${port}, where nothing answers. The container's port is ${listOf(right.map(String))}. ${kind !== "readiness" && wasKilled(graph, container) ? "So the kubelet keeps killing it." : "So it gets no traffic."}`,
      fix: `Set the port of its ${kind}Probe to ${right.join(" or ")}.`,
      evidence: [...evidence, ...cite(container, declared[0]?.at)],
    };
  }
  return wrongHealthCheck(target_);
}

function wrongHealthCheck({ workload, container, name }: Target): Issue | undefined {
  const { state, settings, ports, at } = container;
  const last =
    state.health?.status === "unhealthy" && state.status === "running" ? state.health.probes.at(-1) : undefined;
  const [, scheme, given] =
    /(?:(https?):\/\/)?(?:localhost|127\.0\.0\.1)(?::(\d+))?/.exec(settings.healthTest?.join(" ") ?? "") ?? [];
  const port = Number(given ?? (scheme && (scheme === "http" ? 80 : 443)));
  if (!last || !port || !NO_ANSWER.test(last.output) || !ports?.length || ports.some((each) => each.port === port))
    return undefined;
  const exposed = ports.map((each) => String(each.port));
  return {
    code: "probe-wrong-port",
    isProven: false,
    subject: workload.reference,
    summary: `The health check of ${name} asks port ${port}, where nothing answers. The container exposes ${listOf(exposed)}.`,
    fix: `If the program listens on ${exposed.join(" or ")}, have the health check ask there.`,
    evidence: cite(container, last.at, at.healthTest, ports[0]?.at),
  };
}

export function earlyProbe(graph: Graph, { workload, container, name }: Target): Issue | undefined {
  const { state, at } = container;
  const run = state.status === "running" ? state.previous : state;
  const lasted = run && elapsed(run.startedAt, run.finishedAt);
  const probe = probeOf(container, "startup") ?? probeOf(container, "liveness");
  const event = probe && graph.latest(container.events, /^Unhealthy$/, new RegExp(`^${probe.kind}`, "i"));
  if (!probe || !event || lasted === null || !wasKilled(graph, container)) return undefined;
  if (lasted > probe.allowance + GRACE || !NO_ANSWER.test(event.message ?? "")) return undefined;
  return {
    code: "probe-too-early",
    isProven: false,
    subject: workload.reference,
    summary: `The ${probe.kind} probe of ${name} has it killed before it listens: it allows about ${formatDuration(probe.allowance)} for the start, and gets no answer in that time.`,
    fix: `${probe.kind === "startup" ? "Raise the probe's failureThreshold" : "Add a startupProbe, or raise initialDelaySeconds"}. If it still does not listen then, the fault is in the program.`,
    evidence: cite(container, event.at, at[`${probe.kind}Probe`]),
  };
}
