import type { ReactNode } from "react";
import type { Timeline } from "@/lib/views/container/timeline";
import { formatDuration } from "@/lib/util/units";

export interface Span {
  from: number;
  /** Null if its end is not known. */
  to: number | null;
  look: "run" | "failed" | "waiting";
  /** Where replicas share a lane, which of them it is of. */
  row?: number;
  label: string;
}

export interface Mark {
  time: number;
  look: "plain" | "failed" | "end" | "restart" | "rollout" | "node";
  label: string;
}

export interface Lane {
  label: ReactNode;
  spans: Span[];
  marks: Mark[];
  /** Nothing is known of the time between its spans. */
  gapsUnknown?: boolean;
  /** It counts only in the brush. */
  isHidden?: boolean;
}

/** A lane for the runs, and one each for probes and events if there are any. */
export function lanesOf({ stretches, moments }: Timeline): Lane[] {
  const marksOf = (...kinds: string[]): Mark[] =>
    moments.flatMap(({ kind, time, label, failed }) =>
      time && kinds.includes(kind)
        ? { time: Date.parse(time), label, look: failed ? "failed" : kind === "finished" ? "end" : "plain" }
        : [],
    );
  const spans = stretches.map(({ kind, from, to, failed }): Span => {
    const [start, end] = [Date.parse(from), to === null ? null : Date.parse(to)];
    const label = end === null ? "running" : `${kind === "run" ? "ran" : "waited"} ${formatDuration(end - start)}`;
    return { from: start, to: end, look: kind === "waiting" ? "waiting" : failed ? "failed" : "run", label };
  });
  const lanes = [
    { label: "Runs", spans, marks: marksOf("created", "finished") },
    { label: "Probes", spans: [], marks: marksOf("probe") },
    { label: "Events", spans: [], marks: marksOf("event") },
  ];
  return lanes.filter((lane) => lane.spans.length + lane.marks.length > 0);
}
