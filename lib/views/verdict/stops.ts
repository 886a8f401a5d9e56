import { isStopCode, type Container, type ContainerEvent } from "@/lib/model/container";
import { elapsed } from "@/lib/util/time";
import { cause, quoted, type Claim } from "./judgement";
import { fatalProbeFailureOf, probeKillOf } from "./probes";

/** A run that ends sooner, with a code of its own, did not wait for a probe. */
const SHORTEST_PROBED_MS = 5000;

function endedAsIfStopped({ state: { exitCode } }: Container): boolean {
  return exitCode !== null && (exitCode === 0 || exitCode === 137 || isStopCode(exitCode));
}

/** Times that were worked out from ages are as rough as the oldest age. */
function precedesLastRun({ state, events }: Container, event: ContainerEvent | undefined): boolean {
  if (!event) return true;
  const oldest = events.reduce((ms, { ageMs = 0 }) => Math.max(ms, ageMs), 0);
  const slack = event.age === undefined ? 0 : 60_000 + oldest / 8;
  return Date.parse(event.time ?? "") + slack < Date.parse(state.startedAt ?? "");
}

/** Whether a failing probe can be what ended the last run. The kubelet drops repeated events, so either kind will do. */
export function mayBeProbeStop(container: Container): boolean {
  const { state } = container;
  const [kill, failure] = [probeKillOf(container), fatalProbeFailureOf(container)];
  if (state.oomKilled || (precedesLastRun(container, kill) && precedesLastRun(container, failure))) return false;
  const ran = elapsed(state.startedAt, state.finishedAt);
  return endedAsIfStopped(container) || (kill !== undefined && (ran === null || ran >= SHORTEST_PROBED_MS));
}

/** Why its orchestrator stopped the last run. A program may answer a stop with any exit code. */
export function orchestratorStop(container: Container): Claim | undefined {
  const { state, traits, workload, events, at } = container;
  if (state.stopReason) return cause(`${traits.engine} stopped it: ${quoted(state.stopReason)}.`, at.stopReason);
  if (workload?.role === "init" && state.exitCode === 0) return undefined;

  // One that waits to be restarted ended before its Pod did.
  if (state.status === "exited" && state.podProblem) {
    const { reason, message } = state.podProblem;
    return cause(`Kubernetes ended the Pod (${reason})${message ? `: ${quoted(message)}` : ""}.`, at.podProblem);
  }
  if (Date.parse(state.finishedAt ?? "") >= Date.parse(state.deletion?.requestedAt ?? ""))
    return cause("It ended after its Pod's deletion was asked for, which has the kubelet stop it.", at.deletion);

  const kill = probeKillOf(container);
  if (kill && mayBeProbeStop(container)) return cause("The kubelet stops it because a probe fails.", kill.at);

  const change = events.findLast(({ action }) => action === "SandboxChanged");
  const wasStopped = endedAsIfStopped(container) && events.some(({ action }) => action === "Killing");
  return change && wasStopped && !precedesLastRun(container, change)
    ? cause("The Pod's sandbox changed, and the kubelet stops every container to make a new one.", change.at)
    : undefined;
}
