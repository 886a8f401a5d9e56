import { hasPodEvents, type Container, type ContainerEvent } from "@/lib/model/container";
import type { Ref } from "@/lib/model/source";
import { signalName } from "@/lib/util/signals";
import { elapsed } from "@/lib/util/time";
import { formatDuration } from "@/lib/util/units";
import { cause, ruledOut, unknown, type Claim } from "./judgement";
import { mayBeProbeStop, orchestratorStop } from "./stops";

/** `docker stop --time` can outlast the container's own timeout. */
const LONGEST_STOP_MS = 600_000;

/** The engine's events from the start of the last run to its death, or null if they do not reach that far. */
export function eventsOfLastRun({ events, state }: Container): ContainerEvent[] | null {
  const isAtFinish = ({ time }: ContainerEvent): boolean =>
    Math.abs(Date.parse(time ?? "") - Date.parse(state.finishedAt ?? "")) < 15_000;
  const death = events.findLastIndex((event) => event.action === "die" && isAtFinish(event));
  if (death === -1) return null;
  const start = events.findLastIndex(({ action }, i) => i < death && (action === "start" || action === "die"));
  // A `stop`, and sometimes the `kill`, is logged just after the death that it caused.
  const end = events.findIndex(
    (event, i) => i > death && !((event.action === "stop" || event.action === "kill") && isAtFinish(event)),
  );
  return events.slice(start + 1, end === -1 ? undefined : end);
}

/** The engine logs a `kill` for every signal, such as a reload. These are the ones that can have ended the run. */
export function fatalKills(container: Container): ContainerEvent[] {
  const kills = eventsOfLastRun(container)?.filter(({ action }) => action === "kill") ?? [];
  const { state } = container;
  return kills.filter(({ signal, time }) => {
    const window = Math.max(LONGEST_STOP_MS, ((container.settings.stopTimeout ?? 0) + 15) * 1000);
    const isFatal = signal === 9 || isStopSignal(container, signal) || 128 + (signal ?? 0) === state.exitCode;
    return isFatal && (elapsed(time, state.finishedAt) ?? 0) <= window;
  });
}

/** Where it is recorded that the last run was asked to stop. */
export const stopRequestOf = (container: Container): Ref | undefined =>
  container.state.stoppedByUser ? container.at.stoppedByUser : fatalKills(container)[0]?.at;

function isStopSignal({ settings }: Container, signal: number | undefined): boolean {
  return signal === undefined || signal === 15 || signalName(signal) === settings.stopSignal;
}

export function stopTimedOut(container: Container): boolean {
  const kills = fatalKills(container);
  return kills.length > 1 && kills[0]?.signal !== 9 && kills.at(-1)?.signal === 9;
}

/** Whether the events hold the whole of the last run, so that what they lack did not happen. */
export function hasWholeRun(container: Container): boolean {
  return eventsOfLastRun(container) !== null && container.events.some(({ action }) => action === "start");
}

/** Docker's restart manager lets such a container lie only after a stop through the API, or its own shutdown. */
export function isHeldDown({ state, traits, settings }: Container): boolean {
  if (!traits.reportsKills || state.status !== "exited" || state.error || state.stoppedByUser === false) return false;
  return settings.restartPolicy === "always" || settings.restartPolicy === "unless-stopped";
}

/** What the dump says about who sent the signal that ended the run. */
export function senderClaims(container: Container, signal: number): Claim[] {
  const { state, traits, workload, at, settings } = container;
  const { tool, engine } = traits;
  const stop = orchestratorStop(container);
  if (stop) return [stop];
  const isKill = signal === 9;
  const events = eventsOfLastRun(container);
  const kills = fatalKills(container);
  const [first, last] = [kills[0], kills.at(-1)];

  if (first && last && isKill && stopTimedOut(container)) {
    const waited = elapsed(first.time, last.time);
    const after = waited === null ? "then" : `${formatDuration(waited)} later`;
    return [
      cause(
        `A stop timed out: ${engine} sent ${signalName(first.signal ?? 15)}, the process went on, and ${after} ${engine} sent SIGKILL.`,
        first.at,
        last.at,
      ),
    ];
  }
  if (last?.signal !== undefined && isKill && last.signal !== 9)
    return [
      cause(`It had been asked to stop: ${engine} sent ${signalName(last.signal)}.`, last.at),
      unknown("The events do not show who sent the SIGKILL that followed."),
    ];
  if (last) {
    const command = isKill
      ? `\`${tool} kill\` or \`${tool} rm -f\``
      : `\`${tool} ${isStopSignal(container, last.signal) ? "stop" : "kill --signal"}\``;
    return [cause(`The signal came through ${engine}'s API, as ${command} sends it.`, last.at)];
  }
  const outside = isKill
    ? "It came from a process on the host, such as `kill -9` or an out-of-memory daemon, or the engine was shutting down. The dump cannot tell which."
    : "It came from the host, from inside the container, or from an engine that was shutting down. The dump cannot tell which.";
  const death = traits.reportsKills ? events?.find(({ action }) => action === "die") : undefined;
  if (death && hasWholeRun(container))
    return [ruledOut(`The events show no stop or kill through ${engine} at its end.`, death.at), unknown(outside)];
  if (death && state.stoppedByUser === null) {
    const text = `The events have its end and no stop or kill. Unless they were filtered, the signal did not come through ${engine}.`;
    return [unknown(text, death.at)];
  }

  if (state.stoppedByUser) {
    const who =
      workload?.kind === "pod"
        ? `The kubelet, or someone else, stopped it through ${engine}'s API`
        : `It was stopped through ${engine}'s API`;
    return [cause(isKill ? `${who}: a kill, or a stop that outlasted its grace period.` : `${who}.`, at.stoppedByUser)];
  }
  if (state.stoppedByUser === false)
    return [ruledOut(`Nobody stopped it through ${engine}.`, at.stoppedByUser), unknown(outside)];
  if (isHeldDown(container))
    return [
      cause(
        `It was not restarted in spite of the policy ${settings.restartPolicy}, so it was stopped through ${engine}'s API, or ${engine} was shutting down.`,
        at.restartPolicy,
      ),
    ];
  if (mayBeProbeStop(container)) return [cause("The kubelet probably sent it, since a probe was failing.")];
  if (settings.livenessProbe && !hasPodEvents(container)) {
    return [
      unknown(
        "The dump does not say who sent it. The kubelet does when the liveness probe fails, and the Pod's events would show that.",
        at.livenessProbe,
      ),
    ];
  }
  const stoppers =
    workload?.kind === "pod" ? "the kubelet stopping the Pod" : `\`${tool} ${isKill ? "kill" : "stop"}\``;
  return [
    unknown(
      `The dump does not say who sent it: ${stoppers}, ${isKill ? "a stop that outlasted its grace period" : "an engine that was shutting down"}, or a process on the host.`,
    ),
  ];
}
