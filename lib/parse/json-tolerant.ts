import { printParseErrorCode, visit } from "jsonc-parser";
import { MAX_DEPTH, tooDeep, type Budget } from "@/lib/files/limits";
import { pointerSegment, setMember, type Json, type JsonObject } from "@/lib/util/json";
import { joinCuts } from "./cuts";

export interface TolerantResult {
  /** Every value that was complete before the text ended or went wrong. */
  value: JsonObject;
  /** The offset just past the object, or of the fault. */
  end: number;
  /** `openAt` points to the innermost object or list that was open. */
  fault?: { cause: string; openAt: string };
  /** Where the gaps that were passed fell, as one cut pointer. */
  elidedAt?: string;
}

const CAUSES: Record<string, string> = {
  CommaExpected: "a comma is missing",
  ColonExpected: "a colon is missing",
  ValueExpected: "a value is missing",
  PropertyNameExpected: "a key in double quotes was expected",
  CloseBraceExpected: "a closing } is missing",
  CloseBracketExpected: "a closing ] is missing",
  UnexpectedEndOfString: "a string has no closing quote on its line",
  InvalidEscapeCharacter: "a string has a backslash that starts no escape",
  InvalidCharacter: "a string holds a control character",
  InvalidSymbol: "there is text that is not JSON",
};

const STOP = new Error("stop");

/**
 * Parses the object that `text` starts with. Slower than `JSON.parse`, but it keeps the digits of long integers, allows
 * comments and trailing commas, and on a fault gives what came before it. It never completes a value that was cut.
 * `gaps` are the rising offsets at which something was left out.
 */
export function parseTolerantly(
  text: string,
  budget?: Budget,
  maxDepth = MAX_DEPTH,
  gaps: number[] = [],
): TolerantResult {
  const result: TolerantResult = { value: {}, end: text.length };
  const open: { node: JsonObject | Json[]; key: string | number }[] = [];
  let key = "";
  let passedGaps = 0;

  const openAt = (): string =>
    open
      .slice(1)
      .map((level) => pointerSegment(level.key))
      .join("");
  const passGaps = (offset: number): void => {
    for (; (gaps[passedGaps] ?? Infinity) < offset; passedGaps++) result.elidedAt = joinCuts(result.elidedAt, openAt());
  };
  const add = (value: Json): string | number => {
    budget?.spendValues(1);
    const parent = open.at(-1)?.node;
    if (Array.isArray(parent)) return parent.push(value) - 1;
    if (parent) setMember(parent, key, value);
    return key;
  };
  const begin = (node: JsonObject | Json[], offset: number): void => {
    passGaps(offset);
    if (open.push({ node, key: add(node) }) > maxDepth) throw tooDeep();
  };
  const fail = (cause: string, offset: number): never => {
    passGaps(offset);
    result.fault = { cause, openAt: openAt() };
    result.end = offset;
    throw STOP;
  };
  const close = (offset: number, length: number): void => {
    // The library reports the end of an object before it reports that the bracket is missing.
    if (length === 0 || !"]}".includes(text.charAt(offset))) fail("a closing bracket is missing", offset);
    passGaps(offset);
    open.pop();
    if (open.length > 0) return;
    result.end = offset + 1;
    throw STOP;
  };

  try {
    visit(
      text,
      {
        onObjectBegin: (offset) => begin(open.length === 0 ? result.value : {}, offset),
        onArrayBegin: (offset) => begin([], offset),
        onObjectEnd: close,
        onArrayEnd: close,
        onObjectProperty: (name) => void (key = name),
        onLiteralValue: (value: Json, offset, length) => {
          if (typeof value !== "number") return void add(value);
          // 13 at the end of a line may be what is left of 137.
          if (!/^\s*[,}\]/"]/.test(text.slice(offset + length, offset + length + 200)))
            fail("a comma is missing", offset + length);
          add(exactNumber(text.slice(offset, offset + length)));
        },
        onError: (code, offset) => fail(CAUSES[printParseErrorCode(code)] ?? "a value is malformed", offset),
      },
      { allowTrailingComma: true },
    );
  } catch (error) {
    if (error !== STOP) throw error;
  }
  return result;
}

function exactNumber(literal: string): Json {
  const number = Number(literal);
  if (Number.isSafeInteger(number)) return number;
  if (/^-?\d{1,400}$/.test(literal)) return BigInt(literal);
  return Number.isFinite(number) ? number : literal;
}
