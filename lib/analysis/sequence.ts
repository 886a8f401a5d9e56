import { groupBy } from "@/lib/util/group";
import { elapsed, formatUtc } from "@/lib/util/time";
import { formatDuration, listOf, plural } from "@/lib/util/units";
import { isBroken } from "./container/verdict/codes";
import type { Summary } from "./summary";

/** Failures further apart than this are not taken for one incident. */
const INCIDENT_GAP_MS = 10 * 60_000;

type Ended = Summary & { finishedAt: string };

/** What the order of the containers' ends shows: who failed first, and who stopped together. */
export function sequenceOf(summaries: Summary[]): string[] {
  const ended = summaries
    .filter(
      (summary): summary is Ended =>
        summary.finishedAt !== null && summary.exitCode !== null && summary.verdict !== "start-failed",
    )
    .sort((a, b) => Date.parse(a.finishedAt) - Date.parse(b.finishedAt));
  const sentences: string[] = [];

  const [together = []] = [...groupBy(ended, ({ finishedAt }) => finishedAt.slice(0, 19)).values()].sort(
    (a, b) => b.length - a.length,
  ) as Ended[][];
  const [one] = together;
  if (one && together.length > 1) {
    const who =
      together.length === summaries.length
        ? `All ${plural(together.length, "container")}`
        : listOf(
            together.map(({ title }) => title),
            4,
          );
    sentences.push(
      `${who} stopped in the same second, at ${formatUtc(one.finishedAt)}. That points to one cause outside them, such as a stop of the stack, the engine or the host.`,
    );
  }

  const failed = ended.filter(({ verdict }) => isBroken(verdict));
  const incidentStart = failed.findLastIndex(
    (summary, i) => (elapsed(failed[i - 1]?.finishedAt ?? null, summary.finishedAt) ?? Infinity) > INCIDENT_GAP_MS,
  );
  const [first, second, ...rest] = failed.slice(incidentStart);
  const lead = first && second ? elapsed(first.finishedAt, second.finishedAt) : null;
  if (first && second && lead !== null && lead >= 1000) {
    const others = rest.length > 0 ? `, then ${plural(rest.length, "more", "more")}` : "";
    sentences.push(
      `Going by each container's last exit, ${first.title} failed first, at ${formatUtc(first.finishedAt)}. ${second.title} followed ${formatDuration(lead)} later${others}.`,
    );
  }
  return sentences;
}
