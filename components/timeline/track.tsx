import clsx from "clsx";
import { ArrowUp, RotateCw, Server, X } from "lucide-react";
import type { ReactElement } from "react";
import { groupBy, unique } from "@/lib/util/group";
import type { Lane, Mark } from "./lane";

export type Range = [start: number, end: number];

const SPANS = {
  run: "border-accent/50 bg-accent-soft",
  failed: "border-bad/50 bg-bad-soft",
  waiting: "border-edge bg-sunken",
};
const CHARACTER_WIDTH = 6.5;
const HEAP_WIDTH = 14;
const MARK_RADIUS = "0.5rem";

/** One lane's spans and marks. A span is never thinner than can be seen, so a 40 ms crash shows beside a week. */
export function Track({
  lane: { spans, marks, gapsUnknown },
  range: [start, end],
  width,
}: {
  lane: Lane;
  range: Range;
  width: number;
}): ReactElement {
  const percent = (time: number): number => Math.min(Math.max(((time - start) / (end - start)) * 100, -2), 102);
  const rows = Math.max(0, ...spans.map(({ row = 0 }) => row)) + 1;
  const isCrowded = spans.some(({ row }) => row !== undefined);
  // Marks that would cover each other are drawn as the one that matters most.
  const heaps = groupBy(
    marks.filter(({ time }) => time >= start && time <= end),
    ({ time }) => Math.round(((percent(time) / 100) * width) / HEAP_WIDTH),
  );
  return (
    <div
      role="img"
      aria-label={
        [...spans, ...marks]
          .slice(0, 12)
          .map(({ label }) => label)
          .join(", ") || "Nothing recorded"
      }
      className="absolute inset-0 isolate"
    >
      {gapsUnknown && <span className="hatched absolute inset-x-0 inset-y-2.5" />}
      {spans.map(({ from, to, look, label, row = 0 }, i) => {
        if (from > end || (to ?? end) < start) return null;
        const [left, size] = [percent(from), percent(to ?? end) - percent(from)];
        return (
          <span
            key={i}
            title={label}
            className={clsx(
              "absolute flex min-w-1.5 items-center rounded border text-xs whitespace-nowrap",
              SPANS[look],
              to === null && "rounded-r-none border-r-0 mask-r-from-80%",
            )}
            style={{ left: `${left}%`, width: `${size}%`, top: 6 + (row * 25) / rows, height: 25 / rows - 1 }}
          >
            {!isCrowded && (size / 100) * width > label.length * CHARACTER_WIDTH + 28 && (
              <span className="px-3">{label}</span>
            )}
          </span>
        );
      })}
      {[...heaps].map(([slot, heap]) => {
        const [{ time, look } = heap[0]] = heap.toSorted((a, b) => LOOKS.indexOf(a.look) - LOOKS.indexOf(b.look));
        return (
          <span
            key={slot}
            title={unique(heap.map(({ label }) => label))
              .slice(0, 8)
              .join("\n")}
            className="absolute top-1/2 flex -translate-1/2"
            style={{
              left: `clamp(${MARK_RADIUS}, ${percent(time)}%, 100% - ${MARK_RADIUS})`,
              zIndex: LOOKS.length - LOOKS.indexOf(look),
            }}
          >
            <MarkIcon look={look} />
          </span>
        );
      })}
    </div>
  );
}

/** The one that matters most first. */
const MARKS = {
  failed: { Icon: X, classes: "size-4 rounded-full bg-bad text-panel" },
  node: { Icon: Server, classes: "size-4 rounded-sm bg-ink text-panel" },
  rollout: { Icon: ArrowUp, classes: "size-4 rounded-sm bg-accent text-on-accent" },
  restart: { Icon: RotateCw, classes: "size-4 rounded-full bg-muted text-panel" },
  end: { Icon: null, classes: "size-2.5 rounded-xs bg-muted" },
  plain: { Icon: null, classes: "size-2.5 rounded-full bg-edge" },
};
const LOOKS = Object.keys(MARKS);

export function MarkIcon({ look }: { look: Mark["look"] }): ReactElement {
  const { Icon, classes } = MARKS[look];
  return (
    <span className={clsx("flex shrink-0 items-center justify-center ring-2 ring-panel", classes)}>
      {Icon && <Icon className="size-2.5!" strokeWidth={3.5} aria-hidden />}
    </span>
  );
}
