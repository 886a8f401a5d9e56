import { byUrgency, isTroubled, type Health } from "@/lib/diagnosis/health";
import { healthIn } from "@/lib/diagnosis/health-index";
import { isOmittedLine, type Container, type Log } from "@/lib/model/container";
import type { Snapshot } from "@/lib/model/snapshot";
import type { Ref } from "@/lib/model/source";
import { failingLogs } from "@/lib/signals/current";
import { fatalLines, type FatalLine } from "@/lib/signals/logs";
import { placesIn, type Place } from "./places";

export interface MarkedLog extends Log {
  isPrevious: boolean;
  fatalLines: FatalLine[];
}

export interface LogRow {
  place: Place;
  pod: string | null;
  health: Health;
  /** With a query, how many lines have it. */
  lines: number;
  /** The log to open: the first that has the query, or the one that may say why it fails. */
  at: Ref;
}

/** The current run's first. */
export function markedLogs({ log, previousLog }: Container): MarkedLog[] {
  return [log, previousLog].flatMap((each, i) =>
    each ? { ...each, isPrevious: i === 1, fatalLines: fatalLines(each.lines) } : [],
  );
}

/** The containers that have a log, the worst off first. */
export function logRows(snapshot: Snapshot, query: string): LogRow[] {
  const countIn = ({ lines, isExcerpt }: Log): number =>
    lines.filter((line) => !(isExcerpt && isOmittedLine(line)) && line.toLowerCase().includes(query)).length;
  return snapshot.containers
    .flatMap((container): LogRow | [] => {
      if (!container.log && !container.previousLog) return [];
      const health = healthIn(snapshot).ofContainer(container);
      const logs = isTroubled(health)
        ? failingLogs(container)
        : [container.log ?? [], container.previousLog ?? []].flat();
      const counts = logs.map(countIn);
      const first = logs[counts.findIndex(Boolean)];
      if (!first) return [];
      return {
        place: placesIn(snapshot).ofContainer(container),
        pod: container.workload?.pod ?? null,
        health,
        lines: counts.reduce((sum, count) => sum + count),
        at: first.at,
      };
    })
    .sort((a, b) => byUrgency(a.health, b.health));
}
