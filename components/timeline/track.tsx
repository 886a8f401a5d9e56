import clsx from "clsx";
import { X } from "lucide-react";
import type { ReactElement } from "react";
import type { Lane } from "./lane";

export type Range = [start: number, end: number];

const SPANS = {
  run: "border-accent/50 bg-accent-soft",
  failed: "border-bad/50 bg-bad-soft",
  waiting: "border-edge bg-sunken",
};
const CHARACTER_WIDTH = 6.5;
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
  return (
    <div
      role="img"
      aria-label={
        [...spans, ...marks]
          .slice(0, 12)
          .map(({ label }) => label)
          .join(", ") || "Nothing recorded"
      }
      className="absolute inset-0"
    >
      {gapsUnknown && <span className="hatched absolute inset-x-0 inset-y-2.5" />}
      {spans.map(({ from, to, look, label }, i) => {
        if (from > end || (to ?? end) < start) return null;
        const [left, size] = [percent(from), percent(to ?? end) - percent(from)];
        return (
          <span
            key={i}
            title={label}
            className={clsx(
              "absolute inset-y-1.5 flex min-w-1.5 items-center rounded border text-xs whitespace-nowrap",
              SPANS[look],
              to === null && "rounded-r-none border-r-0 mask-r-from-80%",
            )}
            style={{ left: `${left}%`, width: `${size}%` }}
          >
            {(size / 100) * width > label.length * CHARACTER_WIDTH + 28 && <span className="px-3">{label}</span>}
          </span>
        );
      })}
      {marks
        .filter(({ time }) => time >= start && time <= end)
        .map(({ time, look, label }, i) => (
          <span
            key={i}
            title={label}
            className={clsx(
              "absolute top-1/2 flex -translate-1/2 items-center justify-center ring-2 ring-panel",
              look === "failed"
                ? "size-4 rounded-full bg-bad text-panel"
                : look === "end"
                  ? "size-2.5 rounded-xs bg-muted"
                  : "size-2.5 rounded-full bg-edge",
            )}
            style={{ left: `clamp(${MARK_RADIUS}, ${percent(time)}%, 100% - ${MARK_RADIUS})` }}
          >
            {look === "failed" && <X className="size-3!" strokeWidth={3} aria-hidden />}
          </span>
        ))}
    </div>
  );
}
