import { MAX_DEPTH, tooDeep } from "@/lib/files/limits";

export interface Extent {
  /** Just past the closing bracket, or null if it never closes. */
  end: number | null;
  /** A measure of the memory that parsing it takes. */
  values: number;
  hasLongNumber: boolean;
}

/** An object or a list takes about as much memory as this many plain values. */
export const BRACKET_COST = 6;

const BACKSLASH = 0x5c;
const STRIDE = 64;
/** Passes over up to STRIDE plain strings and short numbers at once, which is far quicker than a loop over characters. */
const PLAIN = new RegExp(String.raw`[^"{}[\]\d]*(?:(?:"[^"\\]*"|\d{1,15}(?!\d))[^"{}[\]\d]*){0,${STRIDE}}`, "y");
const DIGITS = /\d+/y;

function endOfMatch(pattern: RegExp, text: string, start: number): number {
  pattern.lastIndex = start;
  pattern.test(text);
  return pattern.lastIndex;
}

/** Finds where the object at `start` ends by counting brackets, so that limits hold before anything is parsed. */
export function measureObject(text: string, start: number): Extent {
  let depth = 0;
  let values = 0;
  let hasLongNumber = false;
  for (let i = endOfMatch(PLAIN, text, start); i < text.length; i = endOfMatch(PLAIN, text, Math.min(i, text.length))) {
    const character = text[i];
    if (character === "{" || character === "[") {
      values += BRACKET_COST;
      if (++depth > MAX_DEPTH) throw tooDeep();
      i++;
    } else if (character === "}" || character === "]") {
      i++;
      if (--depth === 0) return { end: i, values, hasLongNumber };
    } else {
      const end = character === '"' ? endOfString(text, i) + 1 : endOfMatch(DIGITS, text, i);
      const isLongNumber = character !== '"' && end - i > 15;
      hasLongNumber ||= isLongNumber;
      // Unless this value is what stopped it, a whole stride was passed.
      values += isLongNumber || text.slice(i, end).includes("\\") ? 1 : STRIDE;
      i = end;
    }
  }
  return { end: null, values, hasLongNumber };
}

function endOfString(text: string, start: number): number {
  for (let i = text.indexOf('"', start + 1); i !== -1; i = text.indexOf('"', i + 1)) {
    let backslashes = 0;
    while (text.charCodeAt(i - 1 - backslashes) === BACKSLASH) backslashes++;
    if (backslashes % 2 === 0) return i;
  }
  return text.length;
}
