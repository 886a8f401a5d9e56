import { CORE_SCHEMA, loadAll, Type, YAMLException } from "js-yaml";
import { MAX_DEPTH, tooDeep, tooLarge, type Budget } from "@/lib/files/limits";
import { isObject, setMember, type Json, type JsonObject } from "@/lib/util/json";

export interface YamlFault {
  cause: string;
  /** Both count from 1. */
  line: number;
  column: number;
}

const SCHEMA = CORE_SCHEMA.extend({
  implicit: [
    new Type("tag:yaml.org,2002:merge", { kind: "scalar", resolve: (text) => text === "<<" }),
    new Type("tag:yaml.org,2002:int", {
      kind: "scalar",
      resolve: (text: string) => /^(?:[-+]?\d+|0o[0-7]+|0x[\da-fA-F]+)$/.test(text),
      construct: (text: string) => (Number.isSafeInteger(Number(text)) ? Number(text) : BigInt(text)),
    }),
  ],
  // Any other tag, such as Compose's `!override`, is passed over.
  explicit: (["scalar", "sequence", "mapping"] as const).map((kind) => new Type("", { kind, multi: true })),
});

/** YAML forbids these in its text, but a pasted value may hold one. They pass the parser as characters for private use. */
const CONTROL = /[\0-\x08\x0b\x0c\x0e-\x1f\x7f-\x84\x86-\x9f]/g;
const DISGUISED = /[\u{f0000}-\u{f009f}]/gu;
const PRIVATE_USE = 0xf0000;

/** What aliases may add to a text's values. Each value of its own takes at least one character. */
const ALIASED_VALUES = 100_000;

/** One YAML document as JSON, or what is wrong with it. */
export function parseYaml(text: string, budget: Budget): { value: Json } | { fault: YamlFault } {
  const printable = text.replace(CONTROL, (character) => String.fromCodePoint(PRIVATE_USE + character.charCodeAt(0)));
  let room = text.length + ALIASED_VALUES;

  const textOf = (value: string): string =>
    printable === text
      ? value
      : value.replace(DISGUISED, (character) => String.fromCharCode((character.codePointAt(0) ?? 0) - PRIVATE_USE));

  function toJson(value: unknown, depth: number): Json {
    if (depth > MAX_DEPTH) throw tooDeep();
    if (--room < 0) throw tooExpansive();
    budget.spendValues(typeof value === "string" ? 1 + (value.length >> 4) : 2);
    if (typeof value === "string") return textOf(value);
    if (typeof value === "number") return Number.isFinite(value) ? value : String(value);
    if (typeof value === "boolean" || typeof value === "bigint") return value;
    if (Array.isArray(value)) return value.map((item) => toJson(item, depth + 1));
    if (!isObject(value)) return null;
    const object: JsonObject = {};
    for (const key of Object.keys(value)) setMember(object, textOf(key), toJson(value[key], depth + 1));
    return object;
  }

  try {
    // With `json`, the last of two equal keys wins, as it does in JSON.
    const options = { schema: SCHEMA, json: true, maxDepth: MAX_DEPTH + 2, maxTotalMergeKeys: ALIASED_VALUES };
    return { value: toJson(loadAll(printable, null, options)[0], 1) };
  } catch (error) {
    if (!(error instanceof YAMLException)) throw error;
    const { reason, mark } = error as YAMLException & { mark?: { line: number; column: number } };
    // The library gives these faults no codes of their own.
    if (reason.includes("maxDepth")) throw tooDeep();
    if (reason.includes("maxTotalMergeKeys")) throw tooExpansive();
    return { fault: { cause: reason, line: (mark?.line ?? 0) + 1, column: (mark?.column ?? 0) + 1 } };
  }
}

const tooExpansive = (): Error => tooLarge("The YAML's aliases expand to far more than its own size.");
