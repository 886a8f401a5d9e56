import clsx from "clsx";
import { timeTicks, utcTicks } from "d3-time";
import { ChevronLeft, ChevronRight, ZoomIn, ZoomOut } from "lucide-react";
import { Suspense, useEffect, useState, type PointerEvent, type ReactElement, type ReactNode } from "react";
import { IconButton } from "@/components/ui/icon-button";
import { lazyView } from "@/components/ui/lazy-view";
import { clockOf, useZone, type Zone } from "@/components/ui/time";
import { formatDuration } from "@/lib/util/units";
import type { Lane } from "./lane";
import { Track, type Range } from "./track";

const Brush = lazyView(() => import("./brush"));

const SHORTEST_RANGE_MS = 20;
const TICK_SPACING = 110;
const CHARACTER_WIDTH = 7.5;

interface Props {
  lanes: Lane[];
  /** Room for long lane names. */
  wideLabels?: boolean;
  /** For a chart that opens on a part of its time. It gets a brush, and its owner keeps the range. */
  window?: { range: Range; onChange: (range: Range) => void; until: number };
  /** Controls that stand at a time, in a lane of their own. */
  pins?: { label: string; items: { time: number; content: ReactNode }[] };
}

function wholeRange({ lanes, pins, window }: Props): Range {
  const times = [
    ...lanes.flatMap(({ spans, marks }) => [
      ...spans.flatMap(({ from, to }) => [from, to ?? from]),
      ...marks.map(({ time }) => time),
    ]),
    ...(pins?.items.map(({ time }) => time) ?? []),
  ];
  const [first, last] = [times.reduce((a, b) => Math.min(a, b)), times.reduce((a, b) => Math.max(a, b))];

  if (window) {
    const margin = Math.max((window.until - first) * 0.02, 5000);
    return [
      Math.min(first - margin, window.range[0]),
      Math.max(Math.max(last, window.until) + margin, window.range[1]),
    ];
  }
  const isOpen = lanes.some(({ spans }) => spans.some(({ to }) => to === null));
  const length = Math.max(last - first, isOpen ? 60_000 : 1000);
  return [first - length * 0.02, first + length * (isOpen ? 1.25 : 1.02)];
}

function tickLabel(time: number, step: number, zone: Zone): string {
  const clock = clockOf(time, zone);
  if (step >= 86_000_000) return clock.slice(0, 10);
  if (step >= 3_600_000) return clock.slice(5, 16);
  return clock.slice(11, step >= 60_000 ? 16 : step >= 1000 ? 19 : 23);
}

/** Lanes on one real time axis. Dragging across it zooms in, and so do its buttons. */
export function TimeChart(props: Props): ReactElement {
  const { lanes, wideLabels, pins, window } = props;
  const zone = useZone();
  const [ownRange, setOwnRange] = useState<Range>();
  const [drag, setDrag] = useState<Range>();
  const [axis, setAxis] = useState<HTMLElement | null>(null);
  const [width, setWidth] = useState(600);
  useEffect(() => {
    const observer = new ResizeObserver(() => setWidth(axis?.clientWidth ?? 600));
    if (axis) observer.observe(axis);
    return () => observer.disconnect();
  }, [axis]);

  const whole = wholeRange(props);
  const range = window?.range ?? ownRange ?? whole;
  const zoomed = range[0] > whole[0] || range[1] < whole[1];
  const setZoomed = (part: Range | undefined): void => (window ? window.onChange(part ?? whole) : setOwnRange(part));
  const [start, end] = range;
  const length = end - start;
  const show = (from: number, size: number): void => {
    const span = Math.max(size, SHORTEST_RANGE_MS);
    const left = Math.min(Math.max(from, whole[0]), whole[1] - span);
    setZoomed(span >= whole[1] - whole[0] ? undefined : [left, left + span]);
  };
  const percent = (time: number): number => ((time - start) / length) * 100;
  const timeAt = ({ clientX }: PointerEvent): number =>
    start + ((clientX - (axis?.getBoundingClientRect().left ?? 0)) / width) * length;
  const endDrag = (): void => {
    if (drag && Math.abs(drag[1] - drag[0]) > length / 100) show(Math.min(...drag), Math.abs(drag[1] - drag[0]));
    setDrag(undefined);
  };
  const dragging = {
    onPointerDown: (event: PointerEvent) => event.pointerType === "mouse" && setDrag([timeAt(event), timeAt(event)]),
    onPointerMove: (event: PointerEvent) => drag && setDrag([drag[0], timeAt(event)]),
    onPointerUp: endDrag,
  };
  const ticks = (zone === "utc" ? utcTicks : timeTicks)(
    new Date(start),
    new Date(end),
    Math.max(Math.floor(width / TICK_SPACING), 2),
  ).map(Number);
  const step = (ticks[1] ?? end) - (ticks[0] ?? start);
  const labelWidth = (tickLabel(start, step, zone).length + 2) * CHARACTER_WIDTH;
  const ticksPerLabel = Math.ceil(labelWidth / ((step / length) * width)) || 1;
  const row = clsx(
    "grid items-center gap-x-3",
    wideLabels ? "grid-cols-[6rem_minmax(0,1fr)] sm:grid-cols-[16rem_minmax(0,1fr)]" : "grid-cols-[3rem_minmax(0,1fr)]",
  );
  const buttons = [
    { label: "Earlier", Icon: ChevronLeft, disabled: start <= whole[0], run: () => show(start - length / 2, length) },
    { label: "Later", Icon: ChevronRight, disabled: end >= whole[1], run: () => show(start + length / 2, length) },
    { label: "Zoom out", Icon: ZoomOut, disabled: !zoomed, run: () => show(start - length / 2, length * 2) },
    // What went wrong is usually at the end.
    {
      label: "Zoom in",
      Icon: ZoomIn,
      disabled: length <= SHORTEST_RANGE_MS,
      run: () => show(zoomed ? start + length / 4 : start + length / 2, length / 2),
    },
  ];

  return (
    <div className="px-4 pt-2 pb-1.5 select-none" onPointerLeave={endDrag}>
      {window && (
        <div className={row}>
          <span className="text-xs text-muted">All {formatDuration(whole[1] - whole[0])}</span>
          <Suspense>
            <Brush
              whole={whole}
              range={range}
              width={width}
              marks={lanes.flatMap(({ marks }) => marks)}
              onChange={([from, to]) => show(from, to - from)}
            />
          </Suspense>
        </div>
      )}
      <div className={clsx(row, "sticky top-0 z-10 bg-panel")}>
        <span />
        <div
          ref={setAxis}
          aria-hidden
          className="relative h-7 overflow-hidden border-b text-xs text-muted tabular-nums"
        >
          {ticks
            .filter((tick, i) => i % ticksPerLabel === 0 && percent(tick) < 100 - (100 * labelWidth) / width)
            .map((tick) => (
              <span
                key={tick}
                className="absolute bottom-0 border-l border-edge pb-1 pl-1 whitespace-nowrap"
                style={{ left: `${percent(tick)}%` }}
              >
                {tickLabel(tick, step, zone)}
              </span>
            ))}
        </div>
      </div>
      {pins && pins.items.length > 0 && (
        <div className={row}>
          <span className="truncate text-xs text-muted">{pins.label}</span>
          <div className="relative h-9">
            {pins.items.map(
              ({ time, content }, i) =>
                time >= start &&
                time <= end && (
                  <span key={i} className="absolute top-1.5 -translate-x-1/2" style={{ left: `${percent(time)}%` }}>
                    {content}
                  </span>
                ),
            )}
          </div>
        </div>
      )}
      {lanes
        .filter(({ isHidden }) => !isHidden)
        .map((lane, i) => (
          <div key={i} className={row}>
            <div className="truncate text-xs/6 text-muted">{lane.label}</div>
            <div className="relative h-9 cursor-crosshair overflow-hidden" {...dragging}>
              {ticks.map((tick) => (
                <span key={tick} className="absolute inset-y-0 border-l" style={{ left: `${percent(tick)}%` }} />
              ))}
              <Track lane={lane} range={range} width={width} />
              {drag && (
                <span
                  className="absolute inset-y-0 bg-accent/20"
                  style={{
                    left: `${percent(Math.min(...drag))}%`,
                    width: `${(Math.abs(drag[1] - drag[0]) / length) * 100}%`,
                  }}
                />
              )}
            </div>
          </div>
        ))}
      <div className="sticky bottom-0 z-10 flex items-center bg-panel text-xs text-muted">
        <span className="mr-auto tabular-nums">
          The axis spans {formatDuration(length)} from{" "}
          <span className="whitespace-nowrap">
            {clockOf(start, zone).slice(0, 16)} {zone === "utc" ? "UTC" : "local time"}
          </span>
        </span>
        {zoomed && (
          <button className="link mx-2 h-6 whitespace-nowrap" onClick={() => setZoomed(undefined)}>
            Show all
          </button>
        )}
        {buttons.map(({ label, Icon, disabled, run }) => (
          <IconButton key={label} label={label} Icon={Icon} disabled={disabled} onClick={run} />
        ))}
      </div>
    </div>
  );
}
