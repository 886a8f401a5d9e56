import { useIsBelow } from "@/components/hooks/use-is-below";
import { IconButton } from "@/components/ui/icon-button";
import { ToneIcon } from "@/components/ui/status";
import { Inline } from "@/components/ui/text";
import { causeLabel } from "@/lib/diagnosis/labels";
import type { MapNode } from "@/lib/views/dashboard/map";
import type { DrawnMap, Point } from "@/lib/views/dashboard/map-layout";
import {
  Panel as Corner,
  Handle,
  MiniMap,
  Position,
  ReactFlow,
  useReactFlow,
  type Edge,
  type EdgeProps,
  type Node,
  type NodeProps,
} from "@xyflow/react";
import "@xyflow/react/base.css";
import clsx from "clsx";
import { curveBumpX, line } from "d3-shape";
import { Globe, Maximize, Network, ZoomIn, ZoomOut } from "lucide-react";
import { createContext, use, useMemo, useState, type ReactElement } from "react";

type Box = Node<{ node: MapNode }>;
type Arrow = Edge<{ edge: DrawnMap["edges"][number] }>;

const READABLE = 0.8;
const OVERVIEW_ABOVE = 25;
const pathOf = line<Point>(
  ({ x }) => x,
  ({ y }) => y,
).curve(curveBumpX);
const Hovered = createContext<string | null>(null);

function BoxView({ data: { node } }: NodeProps<Box>): ReactElement {
  const { type, place, health, ready } = node;
  const Icon = type === "outside" ? Globe : Network;
  return (
    <div
      title={[place.name, node.namespace, health?.label].filter(Boolean).join("\n")}
      className={clsx(
        "flex h-full cursor-pointer flex-col justify-center border px-2.5 text-ink hover:border-accent",
        type === "service" ? "rounded-3xl px-4" : "rounded-lg",
        health?.isCulprit
          ? "border-2 border-bad bg-bad-soft"
          : health?.tone === "bad"
            ? "border-bad/50 bg-panel"
            : type === "outside"
              ? "border-dashed border-edge bg-ground"
              : "border-edge/60 bg-panel",
      )}
    >
      <Handle type="target" position={Position.Left} isConnectable={false} className="invisible" />
      <span className="flex items-center gap-1.5 font-medium">
        {health && (type === "workload" || health.isCulprit) ? (
          <ToneIcon tone={health.tone} />
        ) : (
          <Icon className="text-muted" aria-hidden />
        )}
        <span className="flex-1 truncate">
          <Inline text={place.name} />
        </span>
        {ready && (
          <span className="text-xs font-normal text-muted tabular-nums">
            {ready.count}/{ready.wanted}
          </span>
        )}
      </span>
      <span className="truncate text-xs text-muted">
        {health?.isCulprit && <span className="font-semibold text-bad">{causeLabel(!health.isLikely)} · </span>}
        <Inline text={[place.namespace, health?.label ?? "Not in this dump"].filter(Boolean).join(" · ")} />
      </span>
      <Handle type="source" position={Position.Right} isConnectable={false} className="invisible" />
    </div>
  );
}

function ArrowView({ data }: EdgeProps<Arrow>): ReactElement | undefined {
  const hovered = use(Hovered);
  if (!data) return undefined;
  const { from, to, points, label, labelAt, broken } = data.edge;
  const [first = labelAt, tip = labelAt] = [points[0], points.at(-1)];
  const back = tip.x > first.x ? -7 : 7;
  const isNear = hovered === from || hovered === to;
  return (
    <g className={clsx(broken ? "text-bad" : isNear ? "text-accent" : "text-edge", hovered && !isNear && "opacity-20")}>
      <path
        d={pathOf([...points.slice(0, -1), { x: tip.x + back, y: tip.y }]) ?? ""}
        fill="none"
        stroke="currentColor"
        strokeWidth={broken || isNear ? 1.75 : 1.25}
        strokeDasharray={broken ? "5 4" : undefined}
      />
      <path d={`M${tip.x} ${tip.y} l${back} -4 v8 z`} fill="currentColor" />
      {label && (
        <rect
          x={labelAt.x - label.length * 3.3}
          y={labelAt.y - 7}
          width={label.length * 6.6}
          height={14}
          className="fill-panel"
        />
      )}
      <text
        {...labelAt}
        dy="0.32em"
        textAnchor="middle"
        className={clsx(
          "stroke-panel stroke-[7] text-xs [paint-order:stroke] [stroke-linejoin:round]",
          broken ? "fill-bad font-semibold" : "fill-muted",
        )}
      >
        {label}
      </text>
    </g>
  );
}

const [NODE_TYPES, EDGE_TYPES] = [{ box: BoxView }, { arrow: ArrowView }];

function Zoom(): ReactElement {
  const { zoomIn, zoomOut, fitView } = useReactFlow();
  return (
    <Corner position="top-right" className="panel m-2! flex">
      <IconButton label="Zoom out" Icon={ZoomOut} onClick={() => void zoomOut()} />
      <IconButton label="Zoom in" Icon={ZoomIn} onClick={() => void zoomIn()} />
      <IconButton label="Show all" Icon={Maximize} onClick={() => void fitView({ maxZoom: 1 })} />
    </Corner>
  );
}

export function MapCanvas({ map, onFocus }: { map: DrawnMap; onFocus: (id: string) => void }): ReactElement {
  const [hovered, setHovered] = useState<string | null>(null);
  const isNarrow = useIsBelow("md");
  const nodes = useMemo(
    () =>
      map.nodes.map(({ x, y, width, height, ...node }): Box => ({
        id: node.id,
        type: "box",
        position: { x, y },
        width,
        height,
        data: { node },
      })),
    [map],
  );
  const edges = useMemo(
    () =>
      map.edges.toReversed().map((edge, i): Arrow => ({
        id: String(i),
        type: "arrow",
        source: edge.from,
        target: edge.to,
        ariaLabel: "",
        ariaRole: "presentation",
        data: { edge },
      })),
    [map],
  );
  const [width, height] = [
    Math.max(...map.nodes.map((node) => node.x + node.width)),
    Math.max(...map.nodes.map((node) => node.y + node.height)),
  ];
  const [box, setBox] = useState<HTMLElement | null>(null);
  const fits = box !== null && Math.min(box.clientWidth / width, box.clientHeight / height) > READABLE;
  const opening = map.opening.slice(0, isNarrow ? 1 : undefined).map((id) => ({ id }));
  return (
    <div
      ref={setBox}
      role="group"
      aria-label="Map. The table below has the same connections."
      className="max-h-[68vh] min-h-64"
      style={{ height: height + 96 }}
    >
      {box && (
        <Hovered value={hovered}>
          <ReactFlow
            nodes={nodes}
            edges={edges}
            nodeTypes={NODE_TYPES}
            edgeTypes={EDGE_TYPES}
            fitView
            fitViewOptions={{
              maxZoom: isNarrow && !fits ? 0.7 : 1,
              minZoom: isNarrow ? 0.45 : fits ? 0.6 : READABLE,
              padding: 0.06,
              nodes: fits ? undefined : opening,
            }}
            minZoom={0.05}
            maxZoom={1.5}
            nodesDraggable={false}
            nodesConnectable={false}
            nodesFocusable={false}
            edgesFocusable={false}
            elementsSelectable={false}
            zoomOnScroll={false}
            zoomOnDoubleClick={false}
            preventScrolling={false}
            onNodeClick={(_, { id }) => onFocus(id)}
            onNodeMouseEnter={(_, { id }) => setHovered(id)}
            onNodeMouseLeave={() => setHovered(null)}
          >
            <Zoom />
            {nodes.length > OVERVIEW_ABOVE && !isNarrow && (
              <MiniMap<Box>
                pannable
                position="bottom-left"
                ariaLabel="The whole map"
                className="overflow-hidden rounded-md border"
                nodeColor={({ data }) => (data.node.health?.tone === "bad" ? "var(--color-bad)" : "var(--color-edge)")}
              />
            )}
          </ReactFlow>
        </Hovered>
      )}
    </div>
  );
}
