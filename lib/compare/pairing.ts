import type { Container } from "@/lib/model/container";
import { workloadKey } from "@/lib/model/workload";
import { groupBy } from "@/lib/util/group";

type Identified = Pick<Container, "id" | "name" | "workload">;

export interface Pair<Item> {
  before: Item | null;
  after: Item | null;
  by: "hand" | "id" | "workload" | "name" | "position" | null;
}

const KEYS: [Pair<unknown>["by"], (item: Identified) => string | null][] = [
  ["id", ({ id }) => id],
  ["workload", ({ workload }) => (workload?.pod ? `${workload.group}/${workload.pod}/${workload.name}` : null)],
  ["workload", (item) => item.workload && `${workloadKey(item)}#${item.workload.replica}`],
  ["name", ({ name, workload }) => (workload?.kind === "pod" ? null : name)],
  // The same stack under another project name, or in another namespace.
  [
    "workload",
    (item) =>
      item.workload &&
      `${workloadKey({ ...item, workload: { ...item.workload, group: "" } })}#${item.workload.replica}`,
  ],
];

const BY_PLACE_IN_POD: (typeof KEYS)[number] = ["name", ({ workload }) => workload?.name ?? null];

const isOnePod = (items: Identified[]): boolean =>
  items.every(({ workload }) => workload?.pod && workload.pod === items[0]?.workload?.pod);

/** Pairs by id, then by workload, then by name. What is left over stands alone, as removed or added. */
export function pairContainers<Item extends Identified>(
  before: Item[],
  after: Item[],
  byHand: [Item, Item][] = [],
): Pair<Item>[] {
  const partners = new Map<Item, { after: Item; by: Pair<Item>["by"] }>();
  const taken = new Set<Item>();
  const pair = (ours: Item | undefined, theirs: Item | undefined, by: Pair<Item>["by"]): void => {
    if (!ours || !theirs || partners.has(ours) || taken.has(theirs)) return;
    partners.set(ours, { after: theirs, by });
    taken.add(theirs);
  };
  const byName = (a: Item, b: Item): number =>
    `${a.workload?.pod}/${a.name}`.localeCompare(`${b.workload?.pod}/${b.name}`);

  for (const [ours, theirs] of byHand) pair(ours, theirs, "hand");
  for (const [by, keyOf] of [before, after].every(isOnePod) ? [...KEYS, BY_PLACE_IN_POD] : KEYS) {
    const candidates = groupBy(
      after.filter((item) => !taken.has(item)),
      keyOf,
    );
    for (const [key, group] of groupBy(
      before.filter((item) => !partners.has(item)),
      keyOf,
    )) {
      const others = key === null ? undefined : candidates.get(key)?.sort(byName);
      group.sort(byName).forEach((item, i) => pair(item, others?.[i], by));
    }
  }
  if (before.length === 1 && after.length === 1) pair(before[0], after[0], "position");

  return [
    ...before.map((item) => ({
      before: item,
      after: partners.get(item)?.after ?? null,
      by: partners.get(item)?.by ?? null,
    })),
    ...after.filter((item) => !taken.has(item)).map((item) => ({ before: null, after: item, by: null })),
  ];
}
