import type * as z from "zod";
import { isObject, member, setMember, stringify, type Json, type JsonObject } from "@/lib/model/json";
import { Refusal } from "@/lib/model/refusal";
import { listOf } from "@/lib/model/units";
import { checkerOf } from "./checker";
import type { Warn } from "./format";

type Path = (string | number)[];

/**
 * A fault in a core field refuses the document; any other costs that field and a warning.
 * It is checked in place, since a copy would take as long again. So a schema must not transform.
 */
export function validate<Valid>(schema: z.ZodType<Valid>, document: JsonObject, core: RegExp, warn: Warn): Valid {
  if (checkerOf(schema)(document)) return document as Valid;

  const pruned = structuredClone(document);
  const faults = new Map<string, string>();
  for (const issue of schema.safeParse(document).error?.issues ?? []) {
    const path = issue.path as Path;
    // Dropping one item would shift the pointers to its neighbours, so the whole list goes.
    const field = path.slice(0, path.findLastIndex((key) => typeof key === "string") + 1);
    const fault = `${showPath(path)} is ${describe(path.reduce<Json | undefined>(member, document))}: ${expectation(issue)}`;
    if (core.test(field.filter((key) => typeof key === "string").join("."))) throw new Refusal("invalid", `${fault}.`);
    const parent = field.slice(0, -1).reduce<Json | undefined>(member, pruned);
    if (isObject(parent)) delete parent[String(field.at(-1))];
    if (!faults.has(showPath(field))) faults.set(showPath(field), fault);
  }
  if (!checkerOf(schema)(pruned)) throw new Refusal("invalid", `${listOf([...faults.values()], 3)}.`);
  warn(`${listOf([...faults.values()], 3)}. ${faults.size === 1 ? "It shows" : "They show"} as not recorded.`);
  return pruned as Valid;
}

function showPath(path: Path): string {
  return path.map((key, i) => (typeof key === "number" ? `[${key}]` : i === 0 ? key : `.${key}`)).join("");
}

// Text is not quoted: it could be a secret, and notices are shown unmasked.
function describe(value: Json | undefined): string {
  if (value === undefined) return "missing";
  if (typeof value === "string") return "text that does not fit";
  return Array.isArray(value) ? "a list" : isObject(value) ? "an object" : stringify(value);
}

function expectation(issue: z.core.$ZodIssue): string {
  if (issue.code !== "invalid_type") return issue.message;
  const kinds: Record<string, string> = { array: "a list", string: "text", boolean: "true or false" };
  return `expected ${kinds[issue.expected] ?? "an object"}`;
}

const fold = (key: string): string => key.toLowerCase().replaceAll("_", "");

/** A copy with the keys that the schema knows in the schema's spelling. Keys that are data, such as labels, stay. */
export function recase(schema: z.core.$ZodType, value: Json): Json {
  const { def } = (schema as z.core.$ZodTypes)._zod;
  if (def.type === "optional" || def.type === "nullable") return recase(def.innerType, value);
  if (def.type === "pipe") return recase(def.out, value);
  if (def.type === "array" && Array.isArray(value)) return value.map((item) => recase(def.element, item));
  if (!isObject(value) || (def.type !== "object" && def.type !== "record")) return value;

  const copy: JsonObject = {};
  const fields = def.type === "object" ? Object.entries(def.shape) : [];
  for (const [key, item] of Object.entries(value)) {
    const known =
      fields.find(([name]) => name === key) ??
      fields.find(([name]) => fold(name) === fold(key) && !Object.hasOwn(value, name));
    const [name, field] = known ?? [key, def.type === "record" ? def.valueType : undefined];
    setMember(copy, name, field ? recase(field, item) : item);
  }
  return copy;
}
