import { graphlib, layout } from "@dagrejs/dagre";
import type { Stack } from "@/lib/analysis/stack";
import { groupBy } from "@/lib/util/group";

export interface Point {
  x: number;
  y: number;
}

export interface Size {
  width: number;
  height: number;
}

export interface StackLayout extends Size {
  isCrowded: boolean;
  isCompact: boolean;
  node: Size;
  centres: Map<string, Point>;
  /** Where the node with the most connections is. */
  busiest: Point;
}

type Placed = Size & Pick<StackLayout, "centres">;

const CROWDED_ABOVE = 30;
const FULL_NODE = { width: 220, height: 66 };
const COMPACT_NODE = { width: 148, height: 30 };
const MARGIN = 16;
const MOST_ROWS = 20;
const GAPS = { row: 8, column: 16, rank: 64 };

export function layoutOf(stack: Stack, isNarrow: boolean): StackLayout {
  const isCrowded = stack.nodes.length > CROWDED_ABOVE;
  const isCompact = isCrowded || isNarrow;
  const node = isCompact ? COMPACT_NODE : FULL_NODE;
  const ranked = placeInRanks(stack, node);
  const placed = isCompact ? wrapRanks(ranked.centres) : ranked;
  const [busiest = ""] =
    [
      ...groupBy(
        stack.edges.flatMap(({ from, to }) => [from, to]),
        String,
      ).values(),
    ].sort((a, b) => b.length - a.length)[0] ?? [];
  return { ...placed, isCrowded, isCompact, node, busiest: placed.centres.get(busiest) ?? { x: 0, y: 0 } };
}

function placeInRanks({ nodes, edges }: Stack, node: Size): Placed {
  const graph = new graphlib.Graph()
    .setGraph({ rankdir: "LR", nodesep: 20, edgesep: 4, ranksep: 130, marginx: MARGIN, marginy: MARGIN })
    .setDefaultEdgeLabel(() => ({}));
  // Dagre keeps nodes in a plain object, so it is given numbers and never a name from a dump.
  const numbers = new Map(nodes.map(({ id }, i) => [id, String(i)]));
  for (const number of numbers.values()) graph.setNode(number, { ...node });
  for (const { from, to } of edges) graph.setEdge(numbers.get(from) ?? "", numbers.get(to) ?? "");
  layout(graph);
  const { width = 0, height = 0 } = graph.graph() as Partial<Size>;
  return { width, height, centres: new Map([...numbers].map(([id, number]) => [id, graph.node(number) as Point])) };
}

/** Keeps the ranks and the order within them, but closes the gaps and breaks a tall rank into columns. */
function wrapRanks(ranked: Map<string, Point>): Placed {
  const inOrder = [...ranked].sort(([, a], [, b]) => a.x - b.x || a.y - b.y);
  const ranks = [...groupBy(inOrder, ([, { x }]) => String(x)).values()];
  const rowsIn = ({ length }: unknown[]): number => Math.ceil(length / Math.ceil(length / MOST_ROWS));
  const [rowStep, columnStep] = [COMPACT_NODE.height + GAPS.row, COMPACT_NODE.width + GAPS.column];
  const height = Math.max(...ranks.map(rowsIn)) * rowStep + 2 * MARGIN;
  const centres = new Map<string, Point>();
  let left = MARGIN;
  for (const rank of ranks) {
    const rows = rowsIn(rank);
    const top = (height - rows * rowStep) / 2;
    for (const [i, [id]] of rank.entries())
      centres.set(id, { x: left + (Math.floor(i / rows) + 0.5) * columnStep, y: top + ((i % rows) + 0.5) * rowStep });
    left += Math.ceil(rank.length / rows) * columnStep + GAPS.rank;
  }
  return { width: left - GAPS.rank + MARGIN, height, centres };
}
