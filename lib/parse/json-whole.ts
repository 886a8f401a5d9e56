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
  if (!mayParse(text, budget)) return undefined;
  const parsed = parseEmbedded(trimmed);
  const items = Array.isArray(parsed) ? parsed : [parsed];
  const values = items.reduce<number>((sum, item) => sum + (isFilled(item) ? valuesIn(item, 1) : NaN), 0);
  if (Number.isNaN(values)) return undefined;
  budget.spendValues(values);
  return items as JsonObject[];
}

/** Marks inside strings count too, so this goes by the most that parsing can cost. Commas are slow to count. */
function mayParse(text: string, budget: Budget): boolean {
  const brackets = BRACKET_COST * (countOf("{", text) + countOf("[", text));
  return budget.hasRoomFor(brackets + text.length / 2) || budget.hasRoomFor(brackets + countOf(",", text));
}

function countOf(character: string, text: string): number {
  let count = 0;
  for (let i = text.indexOf(character); i !== -1; i = text.indexOf(character, i + 1)) count++;
  return count;
}

const isFilled = (item: Json | undefined): boolean => isObject(item) && Object.keys(item).length > 0;

/** NaN if it is too deep or has a rounded number. With plain loops, because it visits every value of the dump. */
function valuesIn(value: Json | undefined, depth: number): number {
  if (typeof value === "number") return Math.abs(value) <= Number.MAX_SAFE_INTEGER ? 1 : NaN;
  if (typeof value !== "object" || value === null) return 1;
  if (depth > MAX_DEPTH) return NaN;
  let count = BRACKET_COST;
  if (Array.isArray(value)) for (const item of value) count += typeof item === "string" ? 1 : valuesIn(item, depth + 1);
  else for (const key in value) count += typeof value[key] === "string" ? 1 : valuesIn(value[key], depth + 1);
  return count;
}
