import { Maximize, ZoomIn, ZoomOut } from "lucide-react";
import { useEffect, useLayoutEffect, useRef, useState, type ReactElement, type ReactNode } from "react";
import { IconButton } from "@/components/ui/icon-button";
import type { Point, Size } from "./stack-layout";

const SMALLEST_READABLE = 0.8;
const LARGEST = 1.5;
const ZOOM_STEP = 1.25;

interface Props extends Size {
  label: string;
  /** What is in the middle at first, if the map does not fit. */
  start: Point;
  children: ReactNode;
}

/** Shows a map as wide as there is room for, but no smaller than can be read unless that is asked for. */
export function MapViewport({ label, width, height, start, children }: Props): ReactElement {
  const ref = useRef<HTMLDivElement>(null);
  const [room, setRoom] = useState(width);
  const [zoom, setZoom] = useState<{ scale: number; centre: Point; start: Point }>();
  useEffect(() => {
    const observer = new ResizeObserver(([entry]) => entry && setRoom(entry.contentRect.width));
    if (ref.current) observer.observe(ref.current);
    return () => observer.disconnect();
  }, []);

  const fitting = Math.min(room / width, 1);
  // A zoom belongs to the map it was made on, and a filter makes another map.
  const { scale, centre } =
    zoom?.start === start ? zoom : { scale: Math.max(fitting, SMALLEST_READABLE), centre: start };
  useLayoutEffect(() => {
    const box = ref.current;
    box?.scrollTo(centre.x * scale - box.clientWidth / 2, centre.y * scale - box.clientHeight / 2);
  }, [centre, scale]);

  const zoomTo = (wanted: number): void => {
    if (!ref.current) return;
    const { scrollLeft, scrollTop, clientWidth, clientHeight } = ref.current;
    const x = (scrollLeft + Math.min(clientWidth, width * scale) / 2) / scale;
    const y = (scrollTop + clientHeight / 2) / scale;
    setZoom({ scale: Math.min(Math.max(wanted, fitting), LARGEST), centre: { x, y }, start });
  };
  const buttons = [
    { name: "Zoom out", Icon: ZoomOut, disabled: scale <= fitting, to: scale / ZOOM_STEP },
    { name: "Zoom in", Icon: ZoomIn, disabled: scale >= LARGEST, to: scale * ZOOM_STEP },
    { name: "Fit to the width", Icon: Maximize, disabled: scale === fitting, to: fitting },
  ];
  return (
    <>
      <div className="flex items-center border-b py-1 pr-3 pl-4 text-xs text-muted">
        <span className="mr-auto">{scale > fitting && "Scroll sideways for the rest"}</span>
        <span className="mr-2 tabular-nums">{Math.round(scale * 100)}%</span>
        {buttons.map(({ name, Icon, disabled, to }) => (
          <IconButton key={name} label={name} Icon={Icon} disabled={disabled} onClick={() => zoomTo(to)} />
        ))}
      </div>
      <div ref={ref} role="group" aria-label={label} tabIndex={0} className="max-h-[75vh] overflow-auto">
        <div className="mx-auto overflow-clip" style={{ width: Math.floor(width * scale), height: height * scale }}>
          <div className="relative origin-top-left" style={{ width, height, scale: String(scale) }}>
            {children}
          </div>
        </div>
      </div>
    </>
  );
}
