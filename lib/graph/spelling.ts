import { distance } from "fastest-levenshtein";

/** Whether one name looks like a slip for the other: a letter or two, or a word added. */
export function isNearMiss(a: string, b: string): boolean {
  const [shorter = "", longer = ""] = [a, b].sort((x, y) => x.length - y.length);
  if (a === b || shorter.length < 2) return false;
  const hasWordAdded = longer.startsWith(`${shorter}-`) || longer.endsWith(`-${shorter}`);
  return hasWordAdded || (longer.length - shorter.length <= 2 && distance(a, b) <= (shorter.length < 5 ? 1 : 2));
}

export function nearest<Item>(name: string, items: Item[], nameOf: (item: Item) => string): Item | undefined {
  return items
    .filter((item) => isNearMiss(name, nameOf(item)))
    .sort((a, b) => distance(name, nameOf(a)) - distance(name, nameOf(b)))[0];
}
