import type { Container } from "@/lib/model/container";
import { groupBy, naturalOrder } from "@/lib/util/group";
import { isShown } from "./change";
import { compareContainers, factsById, idOf, wouldRecord } from "./compare";
import { likenessOf, SECTIONS, type Fact, type Section } from "./fact";

export interface MatrixCell {
  /** Null where the container lacks it or does not record it. */
  value: string | null;
  recorded: boolean;
  /** It differs from a value that more than half of the containers share. */
  odd: boolean;
}

export interface MatrixRow {
  section: Section;
  key: string;
  cells: MatrixCell[];
}

/** The fields in which any two of the containers really differ, and how many others could not be compared. */
export function matrixOf(containers: Container[]): { rows: MatrixRow[]; unknown: number } {
  const unknown = new Set<string>();
  const facts = containers.map((container) => factsById(container));
  const differing = new Map<string, Pick<Fact, "section" | "key">>();
  for (const [i, ours] of containers.entries()) {
    for (const [offset, theirs] of containers.slice(i + 1).entries()) {
      for (const row of compareContainers(ours, theirs)) {
        if (row.kind === "unknown" && !row.noise) unknown.add(idOf(row));
        if (!isShown(row)) continue;
        differing.set(idOf(row), row);
        if (row.section !== "other") continue;
        facts[i]?.set(idOf(row), { ...row, value: row.before ?? "(not set)" });
        facts[i + 1 + offset]?.set(idOf(row), { ...row, value: row.after ?? "(not set)" });
      }
    }
  }

  const rows = [...differing].map(([id, { section, key }]): MatrixRow => {
    const own = facts.map((byId) => byId.get(id));
    const holder = containers[own.findIndex(Boolean)];
    const kinds = containers.map((container, i) => {
      const fact = own[i];
      if (!fact) return holder && wouldRecord(container, holder, section) ? "absent" : "unrecorded";
      return fact.value === null ? "unrecorded" : own.findIndex((other) => other && likenessOf(fact, other) === "same");
    });
    const [usual] =
      [...groupBy(kinds, (kind) => kind)].find(
        ([kind, group]) => kind !== "unrecorded" && group.length > containers.length / 2,
      ) ?? [];
    const usualFact = typeof usual === "number" ? own[usual] : undefined;
    const cells = kinds.map((kind, i): MatrixCell => {
      const fact = own[i];
      const isUnsure = kind === "unrecorded" || (fact && usualFact && likenessOf(fact, usualFact) === "unknown");
      return {
        value: fact?.value ?? null,
        recorded: kind !== "unrecorded",
        odd: usual !== undefined && kind !== usual && !isUnsure,
      };
    });
    return { section, key, cells };
  });
  rows.sort((a, b) => SECTIONS.indexOf(a.section) - SECTIONS.indexOf(b.section) || naturalOrder(a.key, b.key));
  return { rows, unknown: [...unknown].filter((id) => !differing.has(id)).length };
}
