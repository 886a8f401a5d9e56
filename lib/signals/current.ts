import { hasFailed, type Container, type ContainerEvent, type Log } from "@/lib/model/container";
import type { Pod } from "@/lib/model/resource";
import { groupBy } from "@/lib/util/group";
import { memoised } from "@/lib/util/lazy";
import { isBroken } from "./verdicts";
import { outcomeOf } from "@/lib/views/verdict/judge";
import { hasOom } from "@/lib/views/verdict/oom";
import { fatalKills } from "@/lib/views/verdict/sender";
import { signalsIn, isAboutCall, type LogSignal } from "./logs";
import { fatalLines } from "./fatal-lines";
import type { Graph } from "@/lib/graph/graph";
import type { Workload } from "@/lib/graph/workloads";

// Real dumps are full of trouble that is over. This file says what is wrong now.

const SECOND = 1000;
/** A program that has been up for longer than this after a crash has recovered, as far as a dump can show. */
const SETTLED = 45 * SECOND;
/** The kubelet repeats an event less and less often, so a failure that goes on may have been reported this long ago. */
export const RECENT = 150 * SECOND;
const FORGOTTEN = 24 * 3600 * SECOND;
const REPEATED = 3;
/** A signal that more messages follow is not why the program ended. */
const LAST_MESSAGES = 20;

/** After such a line, an earlier signal was mended, or is not what killed the program. */
const OVERTAKEN =
  /(?<!not |dis)\bconnected to|connection (established|succeeded)|^(\S+ )?(panic: runtime error|(Type|Reference|Attribute|Name|Index)Error)/i;
/** Docker waits ten seconds for a container that it stops, and compose stops a few in turn. */
const STACK_STOP = 30 * SECOND;

export function isFailing(graph: Graph, container: Container): boolean {
  const { state, workload } = container;
  if (workload?.role === "ephemeral") return false;
  if (state.status === "running" && graph.podOf(container)?.phase !== "Failed")
    return (
      state.health?.status === "unhealthy" ||
      isBetweenCrashes(graph, container) ||
      failingProbes(graph, container).length > 0 ||
      (state.ready === false && workload?.role !== "init" && (state.previous !== null || isOverdue(graph, container)))
    );
  if (
    state.status === "exited" &&
    !graph.podOf(container) &&
    (wasStopped(container) || wentDownWithItsStack(graph, container) || isForgotten(graph, container))
  )
    return false;
  return isBroken(outcomeOf(container).code);
}

export const isWorking = (graph: Graph, container: Container): boolean =>
  container.state.status === "running" && container.state.ready !== false && !isFailing(graph, container);

const wasStopped = (container: Container): boolean =>
  Boolean(container.state.stoppedByUser) ||
  (!hasOom(container) && fatalKills(container).length > 0 && /^(killed|terminated)$/.test(outcomeOf(container).code));

const stacksOf = memoised(({ scope }: Graph) => groupBy(scope.containers, ({ workload }) => workload?.group));

function wentDownWithItsStack(graph: Graph, container: Container): boolean {
  if (!container.workload || outcomeOf(container).code !== "killed") return false;
  const killedAt = Date.parse(container.state.finishedAt ?? "");
  const stack = stacksOf(graph).get(container.workload.group) ?? [];
  return (
    stack.every(({ state }) => state.status === "exited") &&
    stack.some(({ state }) => !hasFailed(state) && Math.abs(Date.parse(state.finishedAt ?? "") - killedAt) < STACK_STOP)
  );
}

/** It may only be slow to start. */
export const isStarting = (graph: Graph, { state }: Container): boolean =>
  state.status === "running" &&
  !state.restartCount &&
  !state.health &&
  (graph.since(state.startedAt) ?? Infinity) < RECENT;

const isForgotten = (graph: Graph, { state }: Container): boolean => (graph.since(state.finishedAt) ?? 0) > FORGOTTEN;
const isOverdue = (graph: Graph, { state }: Container): boolean => (graph.since(state.startedAt) ?? 0) > 2 * RECENT;

function isBetweenCrashes(graph: Graph, { state }: Container): boolean {
  const hasJustStarted = (graph.since(state.startedAt) ?? Infinity) < SETTLED;
  const hasPassed = state.health?.status === "healthy";
  const restarts = state.restartCount ?? 0;
  return (
    hasJustStarted &&
    !hasPassed &&
    (state.previous?.oomKilled ? restarts > 0 : restarts >= REPEATED) &&
    (!state.previous || hasFailed(state.previous))
  );
}

/** The events of probes that fail again and again, up to now. */
export function failingProbes(graph: Graph, { events, state }: Container): ContainerEvent[] {
  return events.filter((event) => {
    if (event.action !== "Unhealthy" || (event.count ?? 1) < REPEATED) return false;
    if (state.status !== "running" || state.ready === false) return true;
    // It is ready, which mends all but a liveness probe that has failed in this run or has just ended the last.
    const uptime = graph.since(state.startedAt) ?? Infinity;
    const isInThisRun = graph.ageOf(event) < Math.min(RECENT, uptime) || uptime < SETTLED;
    return /^Liveness/.test(event.message ?? "") && isInThisRun && Boolean(state.restartCount);
  });
}

/** The Pods that count: not those on their way out, nor failed ones that have been replaced. */
export function currentPods({ pods, controllers }: Workload): Pod[] {
  const staying = pods.filter(({ isBeingDeleted, phase }) => !isBeingDeleted && phase !== "Succeeded");
  const lastCreated = (list: Pod[]): number =>
    list.reduce((latest, { createdAt }) => Math.max(latest, createdAt ? Date.parse(createdAt) : 0), 0);
  const others = pods.filter(({ phase }) => phase !== "Failed");
  const [top] = controllers;
  const isDone = top?.conditions.some(({ type, status }) => type === "Complete" && status === "True");
  const isReplaced =
    others.some(({ phase }) => phase !== "Succeeded") ||
    (others.length > 0 && lastCreated(others) >= lastCreated(pods));
  return isDone || isReplaced ? staying.filter(({ phase }) => phase !== "Failed") : staying;
}

/** The logs that may say why it fails, the likeliest first. */
export function failingLogs({ state, log, previousLog }: Container): Log[] {
  return (state.status === "running" && state.previous ? [previousLog, log] : [log, previousLog]).flatMap(
    (each) => each ?? [],
  );
}

function mayBeFatal(signal: LogSignal, { lines }: Log): boolean {
  if (signal.kind === "bad-argument") return true;
  if (signal.fromEnd >= LAST_MESSAGES) return false;
  if (lines.slice(signal.index + 1).some((line) => OVERTAKEN.test(line.slice(0, 500)))) return false;
  if (isAboutCall(signal) || signal.fromEnd < REPEATED) return true;
  // It went on after this, and then died of something else.
  const later = fatalLines(lines.slice(signal.index + REPEATED));
  return !signal.isWarning && !later.some(({ kind }) => kind !== "traceback");
}

/** What the failing run complained of at its end, the last signal first. */
export function lastSignals(container: Container): LogSignal[] {
  const { status, startedAt } = container.state;
  // An engine's log goes on from run to run.
  const from =
    status !== "running" && startedAt && !container.previousLog && !container.log?.ofWorkload
      ? Date.parse(startedAt) - SECOND
      : 0;
  const lists = failingLogs(container).map((log) =>
    signalsIn(log).filter((signal) => mayBeFatal(signal, log) && (signal.time ?? from) >= from),
  );
  return lists.find((list) => list.length > 0) ?? [];
}

/** What a container that looks well still complains of. */
export function recentSignals(graph: Graph, { log }: Container): LogSignal[] {
  return (log ? signalsIn(log) : []).filter(({ time, fromEnd }) =>
    time === null ? fromEnd < LAST_MESSAGES : graph.now - time < RECENT,
  );
}

/** Whether a probe has had it stopped. */
export const wasKilled = (graph: Graph, { events }: Container): boolean =>
  graph.latest(events, /^Killing$/, /failed (liveness|startup) probe/) !== undefined;
