import { MAX_DEPTH, type Budget } from "@/lib/files/limits";
import { isObject, parseEmbedded, type Json, type JsonObject } from "@/lib/util/json";
import { BRACKET_COST } from "./json-scan";

/**
 * The objects of a text that is exactly one JSON object or a list of them, as a runtime prints it, parsed in one piece.
 * Undefined for any other text, and for one that may be over a limit or has a number which the platform would round.
 */
export function wholeJson(text: string, budget: Budget): JsonObject[] | undefined {
  const trimmed = text.trim();
  if (!["{}", "[]"].includes(trimmed.charAt(0) + trimmed.slice(-1))) return undefined;
  // Those inside strings count too, so this is the most that parsing can cost.
  const values = BRACKET_COST * (countOf("{", text) + countOf("[", text)) + countOf(",", text);
  if (!budget.hasRoomFor(values)) return undefined;
  const parsed = parseEmbedded(trimmed);
  const items = Array.isArray(parsed) ? parsed : [parsed];
  if (!items.every(isFilled) || !items.every((item) => isPlain(item, 1))) return undefined;
  budget.spendValues(values);
  return items;
}

function countOf(character: string, text: string): number {
  let count = 0;
  for (let i = text.indexOf(character); i !== -1; i = text.indexOf(character, i + 1)) count++;
  return count;
}

const isFilled = (item: Json | undefined): item is JsonObject => isObject(item) && Object.keys(item).length > 0;

/** With plain loops, because it visits every value of the dump. */
function isPlain(value: Json | undefined, depth: number): boolean {
  if (typeof value === "number") return Math.abs(value) <= Number.MAX_SAFE_INTEGER;
  if (typeof value !== "object" || value === null) return true;
  if (depth > MAX_DEPTH) return false;
  if (Array.isArray(value)) {
    for (const item of value) if (typeof item !== "string" && !isPlain(item, depth + 1)) return false;
  } else for (const key in value) if (typeof value[key] !== "string" && !isPlain(value[key], depth + 1)) return false;
  return true;
}
