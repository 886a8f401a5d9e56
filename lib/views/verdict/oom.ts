import type { Container } from "@/lib/model/container";
import { oomEventOf, oomOf } from "@/lib/signals/last-run";
import { isOomInside } from "@/lib/signals/status";
import { elapsed } from "@/lib/util/time";
import { formatBytes, formatDuration } from "@/lib/util/units";
import { because, happened, ruledOut, unknown, type Account, type Claim } from "./claims";

export function outlivedOomClaims(container: Container): Claim[] {
  if (oomOf(container) !== "outlived") return [];
  const event = oomEventOf(container);
  const before = formatDuration(elapsed(event?.time ?? null, container.state.finishedAt) ?? 0);
  return [
    event
      ? ruledOut(
          `A process in it was killed for memory (OOM) ${before} before the end. The run outlived that.`,
          event.at,
        )
      : ruledOut(
          "An out-of-memory kill is recorded for this run, but the events have none at its end.",
          container.at.oomKilled,
        ),
  ];
}

function limitClaim({ settings: { memory, podMemory, pendingMemory }, workload, at }: Container): Claim {
  if (memory === undefined) return unknown("Its memory limit is not recorded.");
  if (!memory)
    return because(
      `It has no memory limit, so the ${workload?.kind === "pod" ? "node" : "host"} itself most likely ran out.`,
      at.memory,
    );
  const limit = formatBytes(memory);
  if (pendingMemory)
    return because(
      `Its memory limit is ${limit}: the resize to ${formatBytes(pendingMemory)} is not in force.`,
      at.memory,
      at.pendingMemory,
    );
  if (!podMemory) return because(`Its memory limit is ${limit}.`, at.memory);
  const shared = `The containers of its Pod share a memory limit of ${formatBytes(podMemory)}`;
  return because(memory === podMemory ? `${shared}.` : `${shared}, and its own is ${limit}.`, at.podMemory, at.memory);
}

export function oomKilled(container: Container, after: string): Account {
  const { state, at } = container;
  const opening = isOomInside(state)
    ? `A process in it was killed for running out of memory (OOM). The main process went on and exited with code ${state.exitCode}${after}.`
    : `Killed for running out of memory (OOM)${after}.`;
  const flagAt = state.oomKilled ? at.oomKilled : oomEventOf(container)?.at;
  const claims = [happened(opening, flagAt, at.exitCode), limitClaim(container)];
  if (state.stoppedByUser && !oomEventOf(container))
    claims.push(
      unknown(
        "It was also asked to stop. The flag stays set until the next start, so the kill may be older than the end.",
        at.stoppedByUser,
      ),
    );
  if (state.exitCode === 0) claims.push(unknown("Its work may be incomplete in spite of the clean exit."));
  claims.push(unknown("How much it needed, and whether that is a leak, is not in the dump."));
  return { claims, next: { do: "kernel-log" } };
}
