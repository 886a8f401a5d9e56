import type { Container } from "@/lib/model/container";
import { elapsed } from "@/lib/util/time";
import { formatBytes, formatDuration } from "@/lib/util/units";
import { cause, fix, happened, ruledOut, unknown, type Claim, type Judgement } from "./judgement";
import { eventsOfLastRun, fatalKills } from "./sender";

/** A program that loses a child to the kernel may take this long to give up. */
const AFTERMATH_MS = 60_000;

const oomEventOf = (container: Container) => eventsOfLastRun(container)?.findLast(({ action }) => action === "oom");

export const hasOom = (container: Container): boolean => Boolean(container.state.oomKilled || oomEventOf(container));

/** The flag stays set until the next start. Only events can show that the run outlived the kill. */
export function survivedOomClaim(container: Container): Claim | undefined {
  const { state, at } = container;
  const event = oomEventOf(container);
  if (!event)
    return state.oomKilled && fatalKills(container).some(({ signal }) => signal === 9)
      ? ruledOut("An out-of-memory kill is recorded for this run, but the events have none at its end.", at.oomKilled)
      : undefined;
  const before = elapsed(event.time, state.finishedAt) ?? 0;
  return before > AFTERMATH_MS
    ? ruledOut(
        `A process in it was killed for memory (OOM) ${formatDuration(before)} before the end. The run outlived that.`,
        event.at,
      )
    : undefined;
}

function limitClaim({ settings: { memory, podMemory, pendingMemory }, workload, at }: Container): Claim {
  if (memory === undefined) return unknown("Its memory limit is not recorded.");
  if (!memory)
    return cause(
      `It has no memory limit, so the ${workload?.kind === "pod" ? "node" : "host"} itself most likely ran out.`,
      at.memory,
    );
  const limit = formatBytes(memory);
  if (pendingMemory)
    return cause(
      `Its memory limit is ${limit}: the resize to ${formatBytes(pendingMemory)} is not in force.`,
      at.memory,
      at.pendingMemory,
    );
  if (!podMemory) return cause(`Its memory limit is ${limit}.`, at.memory);
  const shared = `The containers of its Pod share a memory limit of ${formatBytes(podMemory)}`;
  return cause(memory === podMemory ? `${shared}.` : `${shared}, and its own is ${limit}.`, at.podMemory, at.memory);
}

export function judgeOom(container: Container, after: string, withReasons: boolean): Judgement {
  const { state, at } = container;
  const survived = state.exitCode !== null && state.exitCode !== 137;
  const opening = survived
    ? `A process in it was killed for running out of memory (OOM). The main process went on and exited with code ${state.exitCode}${after}.`
    : `Killed for running out of memory (OOM)${after}.`;
  const flagAt = state.oomKilled ? at.oomKilled : oomEventOf(container)?.at;
  return {
    code: "oom-killed",
    headline: survived ? "OOM kill inside" : "Out of memory",
    claims: [happened(opening, flagAt, at.exitCode), ...(withReasons ? oomReasons(container) : [])],
    next: { do: "kernel-log" },
  };
}

function oomReasons(container: Container): Claim[] {
  const { state, settings, at } = container;
  const claims = [limitClaim(container)];
  if (state.stoppedByUser && !oomEventOf(container))
    claims.push(
      unknown(
        "It was also asked to stop. The flag stays set until the next start, so the kill may be older than the end.",
        at.stoppedByUser,
      ),
    );
  if (state.exitCode === 0) claims.push(unknown("Its work may be incomplete in spite of the clean exit."));
  claims.push(unknown("How much it needed, and whether that is a leak, is not in the dump."));
  claims.push(
    fix(
      settings.memory === 0
        ? "Find what used the memory, and set limits."
        : "Raise the limit, or make the program use less: a smaller heap, fewer workers.",
    ),
  );
  return claims;
}
