import clsx from "clsx";
import { Globe } from "lucide-react";
import { useMemo, useState, type ReactElement } from "react";
import { useIsBelow } from "@/components/hooks/use-is-below";
import { ViewLink } from "@/components/ui/links";
import { VerdictIcon } from "@/components/ui/status";
import { isBroken } from "@/lib/analysis/container/verdict/codes";
import type { Stack, StackNode } from "@/lib/analysis/stack";
import { MapViewport } from "./map-viewport";
import { layoutOf } from "./stack-layout";

export const PROBLEMS = { down: "target is down", "no-shared-network": "no shared network" };

export function StackGraph({ nodes, edges }: Stack): ReactElement {
  const isNarrow = useIsBelow("md");
  const {
    width,
    height,
    centres,
    node: size,
    isCrowded,
    isCompact,
    busiest,
  } = useMemo(() => layoutOf({ nodes, edges }, isNarrow), [nodes, edges, isNarrow]);
  const [focus, setFocus] = useState<string>();
  return (
    <MapViewport
      label="Map of the stack. The table below has the same connections."
      width={width}
      height={height}
      start={busiest}
    >
      <svg width={width} height={height} aria-hidden className="absolute overflow-visible">
        {edges.map(({ from, to, ports, problem }, i) => {
          const [a, b] = [centres.get(from), centres.get(to)];
          if (!a || !b) return null;
          const side = b.x > a.x ? 1 : -1;
          const [x1, x2] = [a.x + (side * size.width) / 2, b.x - (side * size.width) / 2];
          const isFocused = focus === from || focus === to;
          return (
            <g
              key={i}
              className={clsx(
                problem ? "text-bad" : isFocused ? "text-accent" : "text-edge",
                !isFocused && (focus ? "opacity-20" : isCrowded && (problem ? "opacity-60" : "opacity-30")),
              )}
            >
              <path
                d={`M${x1} ${a.y} C${x1 + side * 65} ${a.y} ${x2 - side * 65} ${b.y} ${x2 - side * 6} ${b.y}`}
                fill="none"
                stroke="currentColor"
                strokeWidth={(problem && !isCrowded) || isFocused ? 2 : 1.25}
                strokeDasharray={problem ? "5 4" : undefined}
              />
              <path d={`M${x2} ${b.y} l${-side * 8} -4 v8 z`} fill="currentColor" />
              {!isCompact && (problem || isFocused) && (
                <text
                  x={(x1 + x2) / 2}
                  y={(a.y + b.y) / 2 - 7}
                  textAnchor="middle"
                  fill="currentColor"
                  className="stroke-panel stroke-4 text-xs font-medium [paint-order:stroke]"
                >
                  {problem ? PROBLEMS[problem] : ports}
                </text>
              )}
            </g>
          );
        })}
      </svg>
      {nodes.map((node) => {
        const { x = 0, y = 0 } = centres.get(node.id) ?? {};
        const [enter, leave] = [() => setFocus(node.id), () => setFocus(undefined)];
        return (
          <div
            key={node.id}
            className="absolute"
            style={{ ...size, left: x - size.width / 2, top: y - size.height / 2 }}
            onPointerEnter={enter}
            onPointerLeave={leave}
            onFocus={enter}
            onBlur={leave}
          >
            <NodeCard {...node} isCompact={isCompact} />
          </div>
        );
      })}
    </MapViewport>
  );
}

function NodeCard({
  id,
  name,
  verdict,
  networks,
  published,
  isCompact,
}: StackNode & { isCompact: boolean }): ReactElement {
  const card = clsx("flex h-full flex-col justify-center border", isCompact ? "rounded-md px-2" : "rounded-lg px-3");
  const detail = [published.join(" "), networks.join(", ")].filter(Boolean).join(" · ");
  const content = (
    <>
      <span className="flex items-center gap-1.5 font-medium">
        {verdict ? <VerdictIcon code={verdict.code} /> : <Globe className="text-muted" aria-hidden />}
        <span className="truncate">{name}</span>
      </span>
      <span className={isCompact ? "sr-only" : "truncate text-xs text-muted"}>
        {verdict?.headline ?? "Not in this dump"}
      </span>
      {!isCompact && <span className="truncate font-mono text-xs text-muted">{detail}</span>}
    </>
  );
  if (!verdict)
    return (
      <div className={clsx(card, "border-dashed border-edge bg-panel")} title={name}>
        {content}
      </div>
    );
  return (
    <ViewLink
      to={{ c: id, tab: null }}
      toTop
      title={`${name}\n${verdict.headline}\n${detail}`}
      className={clsx(
        card,
        isBroken(verdict.code) ? "border-bad/60 bg-bad-soft" : "border-edge/60 bg-panel hover:border-accent",
      )}
    >
      {content}
    </ViewLink>
  );
}
