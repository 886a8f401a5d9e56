import type { Container, ContainerEvent } from "@/lib/model/container";
import type { Ref } from "@/lib/model/source";
import { signalName } from "@/lib/util/signals";
import { elapsed } from "@/lib/util/time";

// What an engine's events and flags say about the end of the last run.

/** A program that loses a child to the kernel may take this long to give up. */
const AFTERMATH_MS = 60_000;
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

export function isStopSignal({ settings }: Container, signal: number | undefined): boolean {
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

export const oomEventOf = (container: Container): ContainerEvent | undefined =>
  eventsOfLastRun(container)?.findLast(({ action }) => action === "oom");

/** The flag stays set until the next start. Only events can show that the run outlived the kill. */
export function oomOf(container: Container): "fatal" | "outlived" | undefined {
  const { state } = container;
  const event = oomEventOf(container);
  if (event) return (elapsed(event.time, state.finishedAt) ?? 0) > AFTERMATH_MS ? "outlived" : "fatal";
  if (!state.oomKilled) return undefined;
  return fatalKills(container).some(({ signal }) => signal === 9) ? "outlived" : "fatal";
}
