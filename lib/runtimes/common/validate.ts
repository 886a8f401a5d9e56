import { Refusal } from "@/lib/model/refusal";
import { isObject, member, stringify, type Json, type JsonObject } from "@/lib/util/json";
import { listOf } from "@/lib/util/text";
import * as z from "zod";
import type { Warn } from "../runtime";

type Path = (string | number)[];

/**
 * A fault in a core field refuses the document; any other costs that field and a warning.
 * The document itself is returned, with its unknown keys, so a schema must not transform.
 */
export function validate<Valid>(schema: z.ZodType<Valid>, document: JsonObject, core: RegExp, warn: Warn): Valid {
  if (z.validate(schema, document)) return document as Valid;

  const pruned = structuredClone(document);
  const faults = new Map<string, string>();
  // What is dropped may have been required, and then the field around it goes in the next round.
  for (let issues; (issues = schema.safeParse(pruned).error?.issues);) {
    const before = structuredClone(pruned);
    for (const issue of issues) {
      const path = issue.path as Path;
      const valueIn = (root: Json): Json | undefined => path.reduce<Json | undefined>(member, root);
      const fault = `${showPath(path)} is ${describe(valueIn(document))}: ${expectation(issue)}`;
      const field = fieldAround(valueIn(before) === undefined ? path.slice(0, -1) : path);
      if (
        field.length === 0 ||
        [path, field].some((keys) =>
          core.test(
            fieldAround(keys)
              .filter((key) => typeof key === "string")
              .join("."),
          ),
        )
      )
        throw new Refusal("invalid", `${fault}.`);
      const parent = field.slice(0, -1).reduce<Json | undefined>(member, pruned);
      if (isObject(parent)) delete parent[String(field.at(-1))];
      if (!faults.has(showPath(fieldAround(path)))) faults.set(showPath(fieldAround(path)), fault);
    }
  }
  warn(`${listOf([...faults.values()], 3)}. ${faults.size === 1 ? "It shows" : "They show"} as not recorded.`);
  return pruned as Valid;
}

export const NO_CORE_FIELDS = /^$/;

/** Dropping one item would shift the pointers to its neighbours, so the whole list goes. */
function fieldAround(path: Path): Path {
  return path.slice(0, path.findLastIndex((key) => typeof key === "string") + 1);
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
