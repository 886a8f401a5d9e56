import type { Container } from "@/lib/model/container";

function lastRecorded(containers: Container[]): number {
  const times = containers.flatMap(({ state }) => [
    state.createdAt,
    state.startedAt,
    state.finishedAt,
    state.health?.probes.at(-1)?.startedAt,
  ]);
  return times.reduce((latest, time) => Math.max(latest, Date.parse(time ?? "") || 0), 0);
}

/** Negative if `a` is from the older dump, positive if `b` is, and 0 if the dumps do not show it. */
export function compareAge(a: Container[], b: Container[]): number {
  const [ours, theirs] = [lastRecorded(a), lastRecorded(b)];
  return ours && theirs ? ours - theirs : 0;
}
