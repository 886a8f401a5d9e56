import type { Note } from "@/lib/model/refusal";

const ODD_SPACES = "\u00a0\u2002\u2003\u2007\u2009\u202f\u200b\ufeff";
const CURLY = "\u201c\u201d\u201e";
// A search for each character is many times quicker on a large text than one regular expression for all.
const hasOdd = (text: string): boolean => [...ODD_SPACES, ...CURLY].some((character) => text.includes(character));

const JSON_GOES_ON = /^\s{0,20}(?:[:,}\]]|$)/;
const ESCAPED_CURLY = new RegExp(String.raw`\\(.)`, "g");

/** Undoes what chat windows and word processors do to JSON's syntax. The same characters inside a value stay. */
export function straightenJson(text: string, note: Note): string {
  if (!hasOdd(text)) return text;
  let quotes = false;
  let spaces = false;
  const pieces: string[] = [];
  let copied = 0;
  const starts = new RegExp(`["${CURLY}]|[${ODD_SPACES}]+`, "g");
  for (let match = starts.exec(text); match; match = starts.exec(text)) {
    const { 0: token, index } = match;
    if (token === '"') {
      starts.lastIndex = endOfString(text, index) + 1;
      continue;
    }
    pieces.push(text.slice(copied, index));
    if (CURLY.includes(token)) {
      quotes = true;
      const end = endOfString(text, index);
      const isClosed = end < text.length && text[end] !== "\n";
      pieces.push('"', text.slice(index + 1, end).replace(ESCAPED_CURLY, straightEscape), isClosed ? '"' : "");
      starts.lastIndex = isClosed ? end + 1 : end;
    } else {
      spaces = true;
      pieces.push(" ".repeat(token.length));
    }
    copied = starts.lastIndex;
  }
  if (quotes) note("repaired", "Typographic quotes were read as plain ones.");
  if (spaces) note("repaired", "Non-breaking spaces were read as plain ones.");
  return pieces.join("") + text.slice(copied);
}

const straightEscape = (escape: string, character: string): string => (CURLY.includes(character) ? '\\"' : escape);

/** The offset of a string's closing quote, or of the end of its line. A pattern would overflow on a long string. */
function endOfString(text: string, start: number): number {
  const isStraight = text[start] === '"';
  for (let i = start + 1; i < text.length; i++) {
    const character = text.charAt(i);
    if (character === "\n") return i;
    if (character === "\\" && text[i + 1] !== "\n") i++;
    else if (isStraight) {
      if (character === '"') return i;
    } else if (character === '"' || CURLY.includes(character)) {
      // A curly string closes only where JSON could go on after it; any other quote is part of the value.
      if (JSON_GOES_ON.test(text.slice(i + 1, i + 23).split("\n", 1)[0] ?? "")) return i;
    }
  }
  return text.length;
}

const INDENTATION = new RegExp(
  `^[ ${ODD_SPACES}-]+(?:[\\w./-]+(?: [\\w]+){0,3}:[ ${ODD_SPACES}]+)?|^[\\w./ -]{1,80}:[ ${ODD_SPACES}]+`,
  "gm",
);
/** A row of a table, whose cells are set apart by runs of spaces. */
const TABLE_ROW = new RegExp(`^ *[A-Z][a-z]+[ ${ODD_SPACES}]+[A-Z]\\w+[ ${ODD_SPACES}]+[\\d<].*$`, "gm");
const ODD_SPACE = new RegExp(`[${ODD_SPACES}]`, "g");
const CURLY_SCALAR = new RegExp(`(?<=: |- )[${CURLY}]([^${CURLY}"\\n]*)[${CURLY}]$`, "gm");

/** The same for text that is laid out by indentation: YAML and `kubectl describe`. */
export function straightenIndented(text: string, note: Note): string {
  if (!hasOdd(text)) return text;
  const plain = (part: string): string => part.replace(ODD_SPACE, " ");
  const spaced = text.replace(INDENTATION, plain).replace(TABLE_ROW, plain);
  if (spaced !== text) note("repaired", "Non-breaking spaces were read as plain ones.");
  // Where straight quotes survive, curly ones were meant.
  if (/(?:: |- )"/.test(spaced)) return spaced;
  const quoted = spaced.replace(CURLY_SCALAR, '"$1"');
  if (quoted !== spaced) note("repaired", "Typographic quotes were read as plain ones.");
  return quoted;
}
