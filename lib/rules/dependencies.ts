import { displayName, hasFailed, type Container } from "@/lib/model/container";
import { shellArgument } from "@/lib/runtimes/common/steps";
import { elapsed, formatUtc } from "@/lib/util/time";
import { isLoopback } from "@/lib/graph/services/service";
import { quoted } from "@/lib/views/verdict/judgement";
import { isAboutCall, SATURATED, type LogSignal } from "@/lib/signals/logs";
import { Calls, type Call, type Callee } from "@/lib/graph/calls";
import { cite, type Issue, type Target } from "./rule";
import { lastSignals } from "@/lib/signals/current";
import type { Graph } from "@/lib/graph/graph";
import type { Workload } from "@/lib/graph/workloads";

// Faults of something that has not failed, and is a cause only because another calls it.

export function stoppedFault({ reference, name, pods, containers }: Workload): Issue | undefined {
  const [container] = containers;
  if (
    !container ||
    pods.length > 0 ||
    containers.some(({ state }) => !/^(exited|paused|created)$/.test(state.status ?? ""))
  )
    return undefined;
  const { state, traits, at } = container;
  const what =
    { paused: "is paused", created: "was never started" }[String(state.status)] ??
    `is stopped${state.finishedAt ? `, since ${formatUtc(state.finishedAt)}` : ""}`;
  return {
    code: "stopped",
    isProven: false,
    subject: reference,
    summary: `${name} ${what}.`,
    fix: `Run \`${traits.tool} ${state.status === "paused" ? "unpause" : "start"} ${shellArgument(displayName(container), "CONTAINER")}\`.`,
    evidence: cite(container, at.status, at.finishedAt),
  };
}

/** A server drops its callers a moment before it ends. */
const SHUTDOWN_MS = 2000;

/** Whether the caller had ended before its target stopped cleanly, which then cannot be why. */
export function wasStoppedAfter(target: Callee | undefined, { state: caller }: Container): boolean {
  if (!target || target.service || caller.status !== "exited") return false;
  const stoppedLater = ({ state }: Container): boolean =>
    state.status === "exited" && !hasFailed(state) && (elapsed(caller.finishedAt, state.finishedAt) ?? 0) > SHUTDOWN_MS;
  return target.workloads.every(({ containers }) => containers.length > 0 && containers.every(stoppedLater));
}

/** A server whose own probe or log says that it is full. */
export function saturatedWorkload(
  graph: Graph,
  namespace: string | null,
): { workload: Workload; container: Container; at: string } | undefined {
  for (const workload of graph.workloads.filter(({ reference }) => reference.namespace === namespace))
    for (const container of workload.containers) {
      const at =
        graph.latest(container.events, /^Unhealthy$/, SATURATED)?.at ??
        container.state.health?.probes.find(({ output }) => SATURATED.test(output))?.at;
      if (at) return { workload, container, at };
    }
  return undefined;
}

export function saturatedFault(server: Workload, caller: Container, signal: LogSignal, isProven: boolean): Issue {
  return {
    code: "dependency-saturated",
    isProven,
    subject: server.reference,
    summary: `${server.name} refuses further connections: ${quoted(signal.text, 200)}.`,
    fix: `Raise the connection limit of ${server.name}, or make its callers' pools smaller. Look for a caller that leaks connections.`,
    evidence: cite(caller, signal.at),
  };
}

const LISTENS = /(?:listening|running|serving|bound).{0,40}?(localhost|127\.0\.0\.1|0\.0\.0\.0|\[::1?\]|\*):(\d+)/i;

/** A server that refuses a call, and whose log says that it listens only to itself. */
export function loopbackListener({ reference, name, containers }: Workload, call: Call): Issue | undefined {
  const container = containers.find(({ log, state }) => log && state.status === "running");
  const said = container?.log?.lines.map((line) => LISTENS.exec(line.slice(0, 500))) ?? [];
  const index = said.findLastIndex((match) => Number(match?.[2]) === call.port);
  const isOpen = said.some((match) => Number(match?.[2]) === call.port && /^(0|\*|\[::\])/.test(match?.[1] ?? ""));
  if (!container || index < 0 || isOpen) return undefined;
  return {
    code: "listens-on-loopback",
    isProven: false,
    subject: reference,
    summary: `${name} says that it listens on ${said[index]?.[1]}:${call.port}, which no other container can reach.`,
    fix: "Have it listen on 0.0.0.0.",
    evidence: cite(container, `${container.log?.at}/${index}`),
  };
}

/** A call to something that the dump does not have. */
export function unreachableFault(calls: Calls, { workload, container, name }: Target): Issue | undefined {
  const signal = lastSignals(container).find(isAboutCall);
  const call = signal && calls.behind(container, signal);
  if (!signal || !call || call.target || isLoopback(call.host) || signal.isWarning) return undefined;
  const address = `${call.host}${call.port ? `:${call.port}` : ""}`;
  return {
    code: "dependency-unreachable",
    isProven: false,
    subject: workload.reference,
    key: address,
    summary: `${name} cannot reach ${address}${call.setting ? ` (${call.setting})` : ""}, which is not in the dump. Its log says ${quoted(signal.text, 200)}.`,
    fix: `Check that ${call.host} is up, and that routes and firewalls let this network reach it.`,
    evidence: [...cite(container, signal.at), ...call.evidence],
  };
}
