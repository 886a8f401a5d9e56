import { hasFailed, type Container, type ContainerEvent, type Log } from "@/lib/model/container";
import type { Pod } from "@/lib/model/resource";
import { groupBy } from "@/lib/util/group";
import { memoised } from "@/lib/util/lazy";
import { isBroken } from "../container/verdict/codes";
import { outcomeOf } from "../container/verdict/judge";
import { hasOom } from "../container/verdict/oom";
import { fatalKills } from "../container/verdict/signals";
import { complaintsIn, isAboutCall, type Complaint } from "../logs/complaints";
import { fatalLines } from "../logs/fatal-lines";
import type { Scene } from "./scene";
import type { Unit } from "./units";

// Real dumps are full of trouble that is over. This file says what is wrong now.

const SECOND = 1000;
/** A program that has been up for longer than this after a crash has recovered, as far as a dump can show. */
const SETTLED = 45 * SECOND;
/** The kubelet repeats an event less and less often, so a failure that goes on may have been reported this long ago. */
export const RECENT = 150 * SECOND;
const FORGOTTEN = 24 * 3600 * SECOND;
const REPEATED = 3;
/** A complaint that more messages follow is not why the program ended. */
const LAST_MESSAGES = 20;

/** After such a line, an earlier complaint was mended, or is not what killed the program. */
const OVERTAKEN =
  /(?<!not |dis)\bconnected to|connection (established|succeeded)|^(\S+ )?(panic: runtime error|(Type|Reference|Attribute|Name|Index)Error)/i;
/** Docker waits ten seconds for a container that it stops, and compose stops a few in turn. */
const STACK_STOP = 30 * SECOND;

export function isIll(scene: Scene, container: Container): boolean {
  const { state, workload } = container;
  if (workload?.role === "ephemeral") return false;
  if (state.status === "running" && scene.podOf(container)?.phase !== "Failed")
    return (
      state.health?.status === "unhealthy" ||
      isBetweenCrashes(scene, container) ||
      failingProbes(scene, container).length > 0 ||
      (state.ready === false && workload?.role !== "init" && (state.previous !== null || isOverdue(scene, container)))
    );
  if (
    state.status === "exited" &&
    !scene.podOf(container) &&
    (wasStopped(container) || wentDownWithItsStack(scene, container) || isForgotten(scene, container))
  )
    return false;
  return isBroken(outcomeOf(container).code);
}

export const isWell = (scene: Scene, container: Container): boolean =>
  container.state.status === "running" && container.state.ready !== false && !isIll(scene, container);

const wasStopped = (container: Container): boolean =>
  Boolean(container.state.stoppedByUser) ||
  (!hasOom(container) && fatalKills(container).length > 0 && /^(killed|terminated)$/.test(outcomeOf(container).code));

const stacksOf = memoised(({ scope }: Scene) => groupBy(scope.containers, ({ workload }) => workload?.group));

function wentDownWithItsStack(scene: Scene, container: Container): boolean {
  if (!container.workload || outcomeOf(container).code !== "killed") return false;
  const killedAt = Date.parse(container.state.finishedAt ?? "");
  const stack = stacksOf(scene).get(container.workload.group) ?? [];
  return (
    stack.every(({ state }) => state.status === "exited") &&
    stack.some(({ state }) => !hasFailed(state) && Math.abs(Date.parse(state.finishedAt ?? "") - killedAt) < STACK_STOP)
  );
}

/** It may only be slow to start. */
export const isStarting = (scene: Scene, { state }: Container): boolean =>
  state.status === "running" &&
  !state.restartCount &&
  !state.health &&
  (scene.since(state.startedAt) ?? Infinity) < RECENT;

const isForgotten = (scene: Scene, { state }: Container): boolean => (scene.since(state.finishedAt) ?? 0) > FORGOTTEN;
const isOverdue = (scene: Scene, { state }: Container): boolean => (scene.since(state.startedAt) ?? 0) > 2 * RECENT;

function isBetweenCrashes(scene: Scene, { state }: Container): boolean {
  const hasJustStarted = (scene.since(state.startedAt) ?? Infinity) < SETTLED;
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
export function failingProbes(scene: Scene, { events, state }: Container): ContainerEvent[] {
  return events.filter((event) => {
    if (event.action !== "Unhealthy" || (event.count ?? 1) < REPEATED) return false;
    if (state.status !== "running" || state.ready === false) return true;
    // It is ready, which mends all but a liveness probe that has failed in this run or has just ended the last.
    const uptime = scene.since(state.startedAt) ?? Infinity;
    const isInThisRun = scene.ageOf(event) < Math.min(RECENT, uptime) || uptime < SETTLED;
    return /^Liveness/.test(event.message ?? "") && isInThisRun && Boolean(state.restartCount);
  });
}

/** The Pods that count: not those on their way out, nor failed ones that have been replaced. */
export function currentPods({ pods, controllers }: Unit): Pod[] {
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

function mayBeFatal(complaint: Complaint, { lines }: Log): boolean {
  if (complaint.kind === "bad-argument") return true;
  if (complaint.fromEnd >= LAST_MESSAGES) return false;
  if (lines.slice(complaint.index + 1).some((line) => OVERTAKEN.test(line.slice(0, 500)))) return false;
  if (isAboutCall(complaint) || complaint.fromEnd < REPEATED) return true;
  // It went on after this, and then died of something else.
  const later = fatalLines(lines.slice(complaint.index + REPEATED));
  return !complaint.isWarning && !later.some(({ kind }) => kind !== "traceback");
}

/** What the failing run complained of at its end, the last complaint first. */
export function lastComplaints(container: Container): Complaint[] {
  const { status, startedAt } = container.state;
  // An engine's log goes on from run to run.
  const from =
    status !== "running" && startedAt && !container.previousLog && !container.log?.ofWorkload
      ? Date.parse(startedAt) - SECOND
      : 0;
  const lists = failingLogs(container).map((log) =>
    complaintsIn(log).filter((complaint) => mayBeFatal(complaint, log) && (complaint.time ?? from) >= from),
  );
  return lists.find((list) => list.length > 0) ?? [];
}

/** What a container that looks well still complains of. */
export function freshComplaints(scene: Scene, { log }: Container): Complaint[] {
  return (log ? complaintsIn(log) : []).filter(({ time, fromEnd }) =>
    time === null ? fromEnd < LAST_MESSAGES : scene.now - time < RECENT,
  );
}

/** Whether a probe has had it stopped. */
export const wasKilled = (scene: Scene, { events }: Container): boolean =>
  scene.latest(events, /^Killing$/, /failed (liveness|startup) probe/) !== undefined;
