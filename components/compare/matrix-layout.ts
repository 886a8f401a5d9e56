import type { MatrixRow } from "@/lib/compare/matrix";

const CONTEXT = 12;

export const oddCount = (rows: MatrixRow[], column: number): number =>
  rows.filter(({ cells }) => cells[column]?.odd).length;

/** Where not all fit, the most ordinary container comes first and the odd ones right beside it. */
export function columnOrder(rows: MatrixRow[], count: number, onScreen: number): number[] {
  const columns = Array.from({ length: count }, (_, i) => i);
  if (count <= onScreen) return columns;
  const [ordinary = 0, ...others] = columns.sort((a, b) => oddCount(rows, a) - oddCount(rows, b));
  return [ordinary, ...others.sort((a, b) => oddCount(rows, b) - oddCount(rows, a))];
}

/** A long start or end that every value shares is shortened, so that what differs is in view. */
export function aroundDifference(row: MatrixRow): MatrixRow {
  const values = row.cells.flatMap(({ value }) => value ?? []);
  const [first = ""] = values;
  if (values.every((value) => value === first) || values.some((value) => value.includes("[redacted-"))) return row;
  const shortest = Math.min(...values.map(({ length }) => length));
  let [head, tail] = [0, 0];
  while (head < shortest && values.every((value) => value[head] === first[head])) head++;
  while (head + tail < shortest && values.every((value) => value.at(-1 - tail) === first.at(-1 - tail))) tail++;
  const [from, to] = [head, tail].map((shared) => (shared > 5 * CONTEXT ? shared - CONTEXT : 0));
  const shortened = (value: string): string =>
    `${from ? "…" : ""}${value.slice(from, to ? -to : undefined)}${to ? "…" : ""}`;
  return { ...row, cells: row.cells.map((cell) => ({ ...cell, value: cell.value && shortened(cell.value) })) };
}
