import { brushX, type D3BrushEvent } from "d3-brush";
import { select } from "d3-selection";
import { useEffect, useEffectEvent, useRef, type ReactElement } from "react";
import { groupBy } from "@/lib/util/group";
import type { Mark } from "./lane";
import type { Range } from "./track";

const HEIGHT = 28;
const BAR = 4;
const NARROWEST = 6;

interface Props {
  whole: Range;
  range: Range;
  width: number;
  marks: Mark[];
  onChange: (range: Range) => void;
}

/** All of a chart's time, with how much happened when. Its buttons do the same for the keyboard. */
export default function Brush({ whole: [start, end], range: [from, to], width, marks, onChange }: Props): ReactElement {
  const ref = useRef<SVGGElement>(null);
  const xOf = (time: number): number => ((time - start) / (end - start)) * width;
  const right = Math.min(Math.max(xOf(to), xOf(from) + NARROWEST), width);
  const left = Math.min(xOf(from), right - NARROWEST);

  const onBrushed = useEffectEvent(({ selection, sourceEvent }: D3BrushEvent<unknown>) => {
    const [a = 0, b = width] = (selection ?? []) as number[];
    if (sourceEvent) onChange([start + (a / width) * (end - start), start + (b / width) * (end - start)]);
  });
  useEffect(() => {
    if (!ref.current) return;
    const brush = brushX()
      .extent([
        [0, 0],
        [width, HEIGHT],
      ])
      .on("end", (event: D3BrushEvent<unknown>) => onBrushed(event));
    select(ref.current).call(brush).call(brush.move, [left, right]);
  }, [left, right, width]);

  const bars = [...groupBy(marks, ({ time }) => Math.floor(xOf(time) / BAR))];
  const most = Math.max(1, ...bars.map(([, { length }]) => length));
  return (
    <svg
      height={HEIGHT}
      aria-hidden
      data-brush
      className="my-1 w-full rounded bg-sunken [&_.selection]:fill-accent [&_.selection]:stroke-accent [&_.selection]:[fill-opacity:0.14]"
    >
      {bars.map(([slot, heap]) => {
        const height = 4 + (HEIGHT - 8) * Math.sqrt(heap.length / most);
        return (
          <rect
            key={slot}
            x={slot * BAR}
            y={HEIGHT - height}
            width={BAR - 1}
            height={height}
            className={heap.some(({ look }) => look === "failed") ? "fill-bad" : "fill-edge"}
          />
        );
      })}
      <g ref={ref} />
    </svg>
  );
}
