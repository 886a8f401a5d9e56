import { groupBy } from "@/lib/util/group";
import type { Labels, Requirement } from "./resource";

export function meets(labels: Labels, { key, operator, values }: Requirement): boolean {
  const value = Object.hasOwn(labels, key) ? labels[key] : undefined;
  switch (operator) {
    case "Exists":
      return value !== undefined;
    case "DoesNotExist":
      return value === undefined;
    case "NotIn":
      return value === undefined || !values.includes(value);
    case "Gt":
      return Number(value) > Number(values[0]);
    case "Lt":
      return Number(value) < Number(values[0]);
    default:
      return value !== undefined && values.includes(value);
  }
}

export const hasLabels = (labels: Labels, wanted: Labels): boolean =>
  Object.keys(wanted).every((key) => labels[key] === wanted[key]);

export const showLabels = (labels: Labels): string =>
  Object.entries(labels)
    .map(([key, value]) => `${key}=${value}`)
    .join(",");

export function showRequirement({ key, operator, values }: Requirement): string {
  return operator === "In" && values.length === 1
    ? `${key}=${values[0]}`
    : `${key} ${operator}${values.length > 0 ? ` (${values.join(", ")})` : ""}`;
}

/** Finds the items that a selector matches, without looking at every item for every selector. */
export function labelIndex<Item>(
  items: Item[],
  labelsOf: (item: Item) => Labels,
  scopeOf: (item: Item) => string | null,
): (scope: string | null, selector: Labels) => Item[] {
  const entries = items.flatMap((item) =>
    Object.entries(labelsOf(item)).map(([key, value]) => ({ item, key: `${scopeOf(item)} ${key}=${value}` })),
  );
  const byLabel = groupBy(entries, ({ key }) => key);
  return (scope, selector) => {
    const lists = Object.entries(selector).map(([key, value]) => byLabel.get(`${scope} ${key}=${value}`) ?? []);
    const [shortest = []] = lists.sort((a, b) => a.length - b.length);
    return shortest.map(({ item }) => item).filter((item) => hasLabels(labelsOf(item), selector));
  };
}
