import { graphlib, layout } from "@dagrejs/dagre";
import clsx from "clsx";
import { Globe } from "lucide-react";
import { useMemo, useState, type ReactElement } from "react";
import { ViewLink } from "@/components/ui/links";
import { VerdictIcon } from "@/components/ui/status";
import type { Stack, StackNode } from "@/lib/analysis/stack";
import { toneOf } from "@/lib/analysis/tone";

export const PROBLEMS = { down: "target is down", "no-shared-network": "no shared network" };

const NODE = { width: 220, height: 66 };

interface Point {
  x: number;
  y: number;
}

function place({ nodes, edges }: Stack): { width: number; height: number; centres: Map<string, Point> } {
  const graph = new graphlib.Graph()
    .setGraph({ rankdir: "LR", nodesep: 20, edgesep: 4, ranksep: 130, marginx: 16, marginy: 16 })
    .setDefaultEdgeLabel(() => ({}));
  // Dagre keeps nodes in a plain object, so it is given numbers and never a name from a dump.
  const numbers = new Map(nodes.map(({ id }, i) => [id, String(i)]));
  for (const number of numbers.values()) graph.setNode(number, { ...NODE });
  for (const { from, to } of edges) graph.setEdge(numbers.get(from) ?? "", numbers.get(to) ?? "");
  layout(graph);
  const { width = 0, height = 0 } = graph.graph() as { width?: number; height?: number };
  return { width, height, centres: new Map([...numbers].map(([id, number]) => [id, graph.node(number) as Point])) };
}

export function StackGraph({ nodes, edges }: Stack): ReactElement {
  const { width, height, centres } = useMemo(() => place({ nodes, edges }), [nodes, edges]);
  const [focus, setFocus] = useState<string>();
  return (
    <div
      role="group"
      aria-label="Map of the stack. The table below has the same connections."
      tabIndex={0}
      className="max-h-[75vh] overflow-auto"
    >
      <div className="relative mx-auto" style={{ width, height }}>
        <svg width={width} height={height} aria-hidden className="absolute overflow-visible">
          {edges.map(({ from, to, ports, problem }, i) => {
            const [a, b] = [centres.get(from), centres.get(to)];
            if (!a || !b) return null;
            const side = b.x > a.x ? 1 : -1;
            const [x1, x2] = [a.x + (side * NODE.width) / 2, b.x - (side * NODE.width) / 2];
            const isFocused = focus === from || focus === to;
            return (
              <g
                key={i}
                className={clsx(
                  problem ? "text-bad" : isFocused ? "text-accent" : "text-edge",
                  focus && !isFocused && "opacity-20",
                )}
              >
                <path
                  d={`M${x1} ${a.y} C${x1 + side * 65} ${a.y} ${x2 - side * 65} ${b.y} ${x2 - side * 6} ${b.y}`}
                  fill="none"
                  stroke="currentColor"
                  strokeWidth={problem || isFocused ? 2 : 1.25}
                  strokeDasharray={problem ? "5 4" : undefined}
                />
                <path d={`M${x2} ${b.y} l${-side * 8} -4 v8 z`} fill="currentColor" />
                {(problem || isFocused) && (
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
              style={{ ...NODE, left: x - NODE.width / 2, top: y - NODE.height / 2 }}
              onPointerEnter={enter}
              onPointerLeave={leave}
              onFocus={enter}
              onBlur={leave}
            >
              <NodeCard {...node} />
            </div>
          );
        })}
      </div>
    </div>
  );
}

function NodeCard({ id, name, verdict, networks, published }: StackNode): ReactElement {
  const card = "flex h-full flex-col justify-center rounded-lg border px-3";
  const detail = [published.join(" "), networks.join(", ")].filter(Boolean).join(" · ");
  const content = (
    <>
      <span className="flex items-center gap-1.5 font-medium">
        {verdict ? <VerdictIcon code={verdict.code} /> : <Globe className="text-muted" aria-hidden />}
        <span className="truncate">{name}</span>
      </span>
      <span className="truncate text-xs text-muted">{verdict?.headline ?? "Not in this dump"}</span>
      <span className="truncate font-mono text-xs text-muted">{detail}</span>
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
      title={`${name}\n${detail}`}
      className={clsx(
        card,
        toneOf(verdict.code) === "bad" ? "border-bad/60 bg-bad-soft" : "border-edge/60 bg-panel hover:border-accent",
      )}
    >
      {content}
    </ViewLink>
  );
}
