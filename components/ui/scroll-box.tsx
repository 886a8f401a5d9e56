import clsx from "clsx";
import { ArrowDown, ArrowRight } from "lucide-react";
import { useEffect, useRef, useState, type ReactElement, type ReactNode } from "react";

const SLACK = 8;
const CUE = "flex items-center gap-1";

/** A box that scrolls, and says so while there is more to see: many systems draw no scroll bar. */
export function ScrollBox({
  label,
  className,
  children,
}: {
  label: string;
  className: string;
  children: ReactNode;
}): ReactElement {
  const ref = useRef<HTMLDivElement>(null);
  const [hasMoreBelow, setMoreBelow] = useState(false);
  const [hasMoreRight, setMoreRight] = useState(false);
  const [overflows, setOverflows] = useState(false);
  useEffect(() => {
    const box = ref.current;
    if (!box) return;
    const measure = (): void => {
      const [down, across] = [box.scrollHeight - box.clientHeight, box.scrollWidth - box.clientWidth];
      setOverflows(Math.max(down, across) > SLACK);
      setMoreBelow(down - box.scrollTop > SLACK);
      setMoreRight(across - box.scrollLeft > SLACK);
    };
    const observer = new ResizeObserver(measure);
    for (const element of [box, ...box.children]) observer.observe(element);
    box.addEventListener("scroll", measure);
    return () => {
      observer.disconnect();
      box.removeEventListener("scroll", measure);
    };
  }, []);
  return (
    <div className="panel overflow-hidden">
      <div
        ref={ref}
        role="group"
        aria-label={label}
        tabIndex={0}
        className={clsx("overflow-auto -outline-offset-2", className)}
      >
        <div>{children}</div>
      </div>
      {overflows && (
        <p
          aria-hidden
          className="flex h-7 items-center justify-center gap-4 border-t bg-sunken text-xs font-medium text-muted"
        >
          {hasMoreBelow && (
            <span className={CUE}>
              More below <ArrowDown className="size-3.5!" />
            </span>
          )}
          {hasMoreRight && (
            <span className={CUE}>
              More to the right <ArrowRight className="size-3.5!" />
            </span>
          )}
          {!hasMoreBelow && !hasMoreRight && "That is all"}
        </p>
      )}
    </div>
  );
}
