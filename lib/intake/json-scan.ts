import { MAX_DEPTH, tooDeep } from "./limits";

export interface Extent {
  /** Just past the closing bracket, or null if it never closes. */
  end: number | null;
  /** A measure of the memory that parsing it takes. */
  values: number;
  hasLongNumber: boolean;
}

const [QUOTE, BACKSLASH, COMMA, NEWLINE, SPACE] = [0x22, 0x5c, 0x2c, 0x0a, 0x20];
const [OPEN_BRACE, CLOSE_BRACE, OPEN_BRACKET, CLOSE_BRACKET] = [0x7b, 0x7d, 0x5b, 0x5d];
const SAFE_DIGITS = 15;

/** Finds where the object at `start` ends by counting brackets, so that limits hold before anything is parsed. */
export function measureObject(text: string, start: number, limit = text.length): Extent {
  let depth = 0;
  let values = 0;
  let digits = 0;
  let hasLongNumber = false;
  for (let i = start; i < limit; i++) {
    const code = text.charCodeAt(i);
    if (code === SPACE || code === NEWLINE) continue;
    if (code >= 0x30 && code <= 0x39) {
      if (++digits > SAFE_DIGITS) hasLongNumber = true;
      continue;
    }
    digits = 0;
    if (code === QUOTE) {
      i = endOfString(text, i);
    } else if (code === COMMA) {
      values++;
    } else if (code === OPEN_BRACE || code === OPEN_BRACKET) {
      values += 4;
      if (++depth > MAX_DEPTH) throw tooDeep();
    } else if ((code === CLOSE_BRACE || code === CLOSE_BRACKET) && --depth === 0) {
      return { end: i + 1, values, hasLongNumber };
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
