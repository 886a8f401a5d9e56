import type { Ref } from "@/lib/model/source";
import { pointerSegment, type Json } from "@/lib/util/json";

export interface TreeLine {
  ref: Ref;
  depth: number;
  name: string;
  value: Json;
  /** How many members it has, if it is an object or a list that is not empty. */
  size: number;
}

/** The lines of a tree, without what is folded. With a query, only the matches, what is inside them and the way to them. */
export function treeLines(root: Json, rootRef: Ref, folded: ReadonlySet<Ref>, query: string): TreeLine[] {
  const needle = query.toLowerCase();
  const lines: TreeLine[] = [];
  const visit = (parent: Json, parentRef: Ref, depth: number, isWanted: boolean): void => {
    for (const [name, value] of parent && typeof parent === "object" ? Object.entries(parent) : []) {
      const ref = parentRef + pointerSegment(name);
      const isBranch = value !== null && typeof value === "object";
      const matches =
        isWanted ||
        (!Array.isArray(parent) && name.toLowerCase().includes(needle)) ||
        (!isBranch && String(value).toLowerCase().includes(needle));
      const length = lines.push({ ref, depth, name, value, size: isBranch ? Object.keys(value).length : 0 });
      if (isBranch) visit(value, ref, depth + 1, matches);
      if (!matches && lines.length === length) lines.pop();
      else if (folded.has(ref)) lines.length = length;
    }
  };
  visit(root, rootRef, 0, needle === "");
  return lines;
}
