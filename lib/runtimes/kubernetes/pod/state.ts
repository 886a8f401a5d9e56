import { NO_STATE, type Container, type Run } from "@/lib/model/container";
import type { Ref } from "@/lib/model/source";
import { instantOf, numberOf } from "../../common/fields";
import { durationOf } from "../events";
import type { PodContainerStatus, PodHead } from "./schema";

type Terminated = NonNullable<NonNullable<PodContainerStatus["state"]>["terminated"]>;

const RUN_PATHS = {
  exitCode: "exitCode",
  oomKilled: "reason",
  reason: "reason",
  message: "message",
  startedAt: "startedAt",
  finishedAt: "finishedAt",
} satisfies Record<keyof Run, string>;
const RUN_FIELDS = Object.keys(RUN_PATHS) as (keyof Run)[];

export function applyState(
  container: Container,
  pod: PodHead,
  status: PodContainerStatus | undefined,
  statusAt: Ref,
): void {
  const { at } = container;
  const state = (container.state = { ...NO_STATE, createdAt: instantOf(pod.metadata?.creationTimestamp) });
  at.createdAt = "/0/metadata/creationTimestamp";
  applyPodProblem(container, pod);
  applyDeletion(container, pod);
  if (!status) {
    if (pod.status?.phase === "Pending" && state.podProblem) [state.status, at.status] = ["created", "/0/status/phase"];
    return;
  }

  state.restartCount = numberOf(status.restartCount) ?? null;
  state.ready = status.ready ?? null;
  Object.assign(at, { restartCount: `${statusAt}/restartCount`, ready: `${statusAt}/ready` });
  const last = status.lastState?.terminated;
  const takeRun = (terminated: Terminated, runAt: Ref): void => {
    Object.assign(state, runOf(terminated));
    for (const field of RUN_FIELDS) at[field] = `${runAt}/${RUN_PATHS[field]}`;
    if (state.reason === "StartError" || state.reason === "ContainerCannotRun")
      [state.error, at.error] = [state.message, at.message];
  };

  const { waiting, running, terminated } = status.state ?? {};
  if (waiting) {
    state.waiting = { reason: waiting.reason ?? "Waiting", message: waiting.message || null };
    at.status = at.waiting = `${statusAt}/state/waiting/reason`;
    // As with an engine that is backing off, the run that matters is the one that just ended.
    state.status = last || waiting.reason === "CrashLoopBackOff" ? "restarting" : "created";
    if (last) takeRun(last, `${statusAt}/lastState/terminated`);
    return;
  }
  if (running) {
    [state.status, state.startedAt] = ["running", instantOf(running.startedAt)];
    at.status = at.startedAt = `${statusAt}/state/running/startedAt`;
    if (!state.podProblem) applyRunningProblem(container, pod);
  } else if (terminated) {
    state.status = "exited";
    takeRun(terminated, `${statusAt}/state/terminated`);
    at.status = at.reason;
  }
  if (!last) return;
  state.previous = runOf(last);
  for (const field of RUN_FIELDS) at[`previous.${field}`] = `${statusAt}/lastState/terminated/${RUN_PATHS[field]}`;
}

function runOf({ exitCode, reason, message, startedAt, finishedAt }: Terminated): Run {
  const reasonTells = reason && reason !== "ContainerStatusUnknown" && reason !== "Unknown";
  return {
    exitCode: numberOf(exitCode) ?? null,
    oomKilled: reasonTells ? reason === "OOMKilled" : null,
    reason: reason || null,
    message: message || null,
    startedAt: instantOf(startedAt),
    finishedAt: instantOf(finishedAt),
  };
}

function conditionIndex(status: PodHead["status"], type: string, value: RegExp): number {
  return (status?.conditions ?? []).findIndex(
    (condition) => condition.type === type && value.test(String(condition.status)),
  );
}

function applyPodProblem({ state, at }: Container, { status, described }: PodHead): void {
  const conditions = status?.conditions ?? [];
  const unscheduled = conditionIndex(status, "PodScheduled", /^false$/i);
  const disrupted = conditionIndex(status, "DisruptionTarget", /^true$/i);
  const failedEvent = described?.events?.findLastIndex(({ reason }) => reason === "FailedScheduling") ?? -1;
  if (status?.reason) {
    state.podProblem = { reason: status.reason, message: status.message || null };
    at.podProblem = "/0/status/reason";
  } else if (disrupted >= 0) {
    state.podProblem = {
      reason: conditions[disrupted]?.reason || "DisruptionTarget",
      message: conditions[disrupted]?.message || null,
    };
    at.podProblem = `/0/status/conditions/${disrupted}`;
  } else if (unscheduled >= 0) {
    const message = conditions[unscheduled]?.message || described?.events?.[failedEvent]?.message || null;
    state.podProblem = { reason: conditions[unscheduled]?.reason || "Unschedulable", message };
    at.podProblem = `/0/status/conditions/${unscheduled}`;
  }
}

/** `deletionTimestamp` is the end of the grace period, and a description's "lasts" counts from there. */
function applyDeletion({ state, at }: Container, { metadata, status, described }: PodHead): void {
  if (!metadata?.deletionTimestamp && !status?.phase?.startsWith("Terminating")) return;
  const grace = numberOf(metadata?.deletionGracePeriodSeconds);
  const requested = new Date(Date.parse(instantOf(metadata?.deletionTimestamp) ?? "") - (grace ?? NaN) * 1000);
  const overdueMs = durationOf(/\(lasts (\w+)\)/.exec(status?.phase ?? "")?.[1]) ?? null;
  state.deletion = {
    requestedAt: requested.getTime() > 0 ? requested.toISOString() : null,
    deadline: instantOf(metadata?.deletionTimestamp),
    isGraceOver: grace === 0 || overdueMs ? true : null,
    overdueMs,
    finalizers: metadata?.finalizers ?? (described ? null : []),
  };
  at.deletion = metadata?.deletionTimestamp ? "/0/metadata/deletionTimestamp" : "/0/status/phase";
  at.finalizers = "/0/metadata/finalizers";
}

function applyRunningProblem({ state, at }: Container, { status }: PodHead): void {
  const unready = conditionIndex(status, "Ready", /^false$/i);
  const statuses = [...(status?.containerStatuses ?? []), ...(status?.initContainerStatuses ?? [])];
  if (state.deletion) {
    state.podProblem = { reason: "Terminating", message: null };
    at.podProblem = at.deletion;
  } else if (unready >= 0 && statuses.every(({ ready }) => ready)) {
    state.podProblem = { reason: "NotReady", message: null };
    at.podProblem = `/0/status/conditions/${unready}`;
  }
}
