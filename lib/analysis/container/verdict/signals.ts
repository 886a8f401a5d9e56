import type { Container, ContainerEvent } from "@/lib/model/container";
import { signalName } from "@/lib/util/signals";
import { elapsed } from "@/lib/util/time";
import { formatDuration } from "@/lib/util/units";
import { cause, quoted, ruledOut, unknown, type Claim } from "./judgement";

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

export function stopTimedOut(container: Container): boolean {
  const kills = eventsOfLastRun(container)?.filter(({ action }) => action === "kill") ?? [];
  return kills.length > 1 && kills[0]?.signal !== 9 && kills.at(-1)?.signal === 9;
}

/** What the dump says about who sent the signal that ended the run. */
export function senderClaims(container: Container, signal: number): Claim[] {
  const { state, traits, workload, at, settings } = container;
  const { tool, engine } = traits;
  if (state.stopReason) return [cause(`${engine} stopped it: ${quoted(state.stopReason)}.`, at.stopReason)];
  const isKill = signal === 9;
  const events = eventsOfLastRun(container);
  const kills = events?.filter(({ action }) => action === "kill") ?? [];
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
  if (last)
    return [
      cause(
        `The signal came through ${engine}'s API, as ${isKill ? `\`${tool} kill\` or \`${tool} rm -f\` sends it` : `\`${tool} stop\` sends it`}.`,
        last.at,
      ),
    ];
  const outside = isKill
    ? "It came from a process on the host, such as `kill -9` or an out-of-memory daemon, or the engine was shutting down. The dump cannot tell which."
    : "It came from the host, from inside the container, or from an engine that was shutting down. The dump cannot tell which.";
  const death = traits.reportsKills ? events?.find(({ action }) => action === "die") : undefined;
  if (death && container.events.some(({ action }) => action === "start"))
    return [ruledOut(`The events show no stop or kill through ${engine}.`, death.at), unknown(outside)];
  if (death && state.stoppedByUser === null) {
    const text = `The events have its end and no stop or kill. Unless they were filtered, the signal did not come through ${engine}.`;
    return [unknown(text, death.at)];
  }

  if (state.podProblem) {
    const { reason, message } = state.podProblem;
    return [cause(`Kubernetes ended the Pod (${reason})${message ? `: ${quoted(message)}` : ""}.`, at.podProblem)];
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
  if (settings.livenessProbe) {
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
