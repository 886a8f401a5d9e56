import type { Container } from "@/lib/model/container";
import { likenessOfText } from "@/lib/model/placeholder";
import { isBlank, type Leaves } from "@/lib/runtimes/common/leaves";
import { formatFor } from "@/lib/runtimes/registry";
import { unique } from "@/lib/util/group";
import { isEqual, isObject, member, stringify, type Json, type JsonObject } from "@/lib/util/json";
import type { Row } from "./change";

type Value = Json | undefined;

interface Difference {
  path: string;
  before: Value;
  after: Value;
}

const show = (value: Value): string | null =>
  value === undefined ? null : typeof value === "string" ? value : stringify(value);
const membersOf = (value: Value): object => (value && typeof value === "object" ? value : {});
const isLeaf = (value: Value): boolean =>
  !isBlank(value) && !isObject(value) && !(Array.isArray(value) && value.some(isObject));

/** Differences in the raw documents, so that a field that no section knows is still seen. */
export function rawRows(before: Container, after: Container, hasChanges: boolean): Row[] {
  const leaves = formatFor(before).leaves;
  const isSameShape =
    before.traits.format === after.traits.format &&
    before.source.documents.length > 0 &&
    [before, after].every((side) => !side.source.cutAt);
  const [ours, theirs] = [leaves.of(before), formatFor(after).leaves.of(after)];
  const isSameParts = leaves.parts.every((part) => isObject(ours[part]) === isObject(theirs[part]));
  const isComplete = isSameShape && isSameParts;
  const rows: Row[] = [];
  if (!isComplete) {
    rows.push({
      section: "other",
      key: "Other fields",
      kind: "unknown",
      before: null,
      after: null,
      noise: false,
      reason: "The two dumps do not record the same fields. The raw diff shows both.",
    });
  }
  if (before.traits.tool !== after.traits.tool || leaves.modelled !== formatFor(after).leaves.modelled) return rows;

  const restated: Difference[] = [];
  for (const difference of differences(ours, theirs, leaves)) {
    const { path } = difference;
    if (!isComplete && (difference.before === undefined || difference.after === undefined)) continue;
    const volatile = leaves.volatile.find(([pattern]) => pattern.test(path))?.[1];
    if (!volatile && leaves.modelled.test(path)) restated.push(difference);
    else rows.push(rowOf(difference, volatile ?? sameness(difference, before, after)));
  }

  // One cause is one row: the fields that repeat a change are named together, without their values.
  if (!hasChanges)
    return [
      ...rows,
      ...restated.map((difference) =>
        rowOf(difference, "The raw text differs, and no difference in meaning was found."),
      ),
    ];
  if (restated.length === 0) return rows;
  const key = unique(restated.map(({ path }) => path))
    .sort()
    .join(", ");
  return [
    ...rows,
    {
      section: "other",
      key,
      kind: "changed",
      before: null,
      after: null,
      noise: true,
      reason: "These fields are compared by their meaning in the other rows. The raw diff shows their text.",
    },
  ];
}

function sameness({ path, before, after }: Difference, ours: Container, theirs: Container): string | undefined {
  const isDefault = (value: Value): boolean => formatFor(ours).leaves.isDefault?.(path, value) ?? isBlank(value);
  if (isDefault(before) && isDefault(after)) return "Two spellings of “not set”.";
  const general = (value: Value, { id }: Container): string | undefined =>
    id && id.length >= 12
      ? show(value)?.replaceAll(id, "*").replaceAll(id.slice(0, 12), "*")
      : (show(value) ?? undefined);
  return general(before, ours) === general(after, theirs) ? "The same, but for the container's id in it." : undefined;
}

function rowOf({ path, before, after }: Difference, reason: string | undefined): Row {
  const [ours, theirs] = [show(before), show(after)];
  const kind =
    ours === null
      ? "added"
      : theirs === null
        ? "removed"
        : likenessOfText(ours, theirs) === "unknown" && !reason
          ? "unknown"
          : "changed";
  return {
    section: "other",
    key: path,
    kind,
    before: ours,
    after: theirs,
    noise: reason !== undefined,
    reason: kind === "unknown" ? "A redacted value could stand for anything." : reason,
  };
}

function differences(ours: Value, theirs: Value, { unordered }: Leaves): Difference[] {
  const found: Difference[] = [];
  const path: string[] = [];
  const sorted = (items: Json[]): Json[] => {
    const keyed = items.map((item) => ({
      item,
      key: `${show(member(item, "Destination") ?? member(item, "name") ?? member(item, "type") ?? "")}\0${show(item)}`,
    }));
    return keyed.sort((a, b) => (a.key < b.key ? -1 : a.key > b.key ? 1 : 0)).map(({ item }) => item);
  };
  const visit = (before: Value, after: Value): void => {
    // An object is walked anyway, and checking it first would read what differs twice.
    if (before === after || (!isObject(before) && isEqual(before, after))) return;
    const isList = Array.isArray(before) || Array.isArray(after);
    if (isList && unordered.test(path.join("."))) {
      [before, after] = [before, after].map((value) => (Array.isArray(value) ? sorted(value) : value));
      if (isEqual(before, after)) return;
    }
    const isMixed = (isObject(before) && Array.isArray(after)) || (Array.isArray(before) && isObject(after));
    if (isLeaf(before) || isLeaf(after) || isMixed || (isBlank(before) && isBlank(after))) {
      // null, [] and {} are one and the same.
      if (typeof before !== "object" || typeof after !== "object" || !isBlank(before) || !isBlank(after))
        found.push({ path: path.join("."), before, after });
      return;
    }
    const visitMember = (key: string, one: Value, other: Value): void => {
      if (one === other) return;
      if (!isList) path.push(key);
      visit(one, other);
      if (!isList) path.pop();
    };
    const [a, b] = [before, after].map(membersOf) as [JsonObject, JsonObject];
    const [ourKeys, theirKeys] = [Object.keys(a), Object.keys(b)];
    // Nearly always both have the same keys in the same order, which saves looking each one up.
    ourKeys.forEach((key, i) => visitMember(key, a[key], key === theirKeys[i] ? b[key] : member(b, key)));
    theirKeys.forEach((key, i) => key === ourKeys[i] || Object.hasOwn(a, key) || visitMember(key, undefined, b[key]));
  };
  visit(ours, theirs);
  return found;
}
