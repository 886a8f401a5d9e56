import type { Note } from "./found";

const ODD_SPACES = "\u00a0\u2002\u2003\u2007\u2009\u202f\u200b\ufeff";
const CURLY = "\u201c\u201d\u201e";
const HAS_ODD = new RegExp(`[${ODD_SPACES}${CURLY}]`);

const STRAIGHT_STRING = String.raw`"[^"\\\n]*(?:\\.[^"\\\n]*)*"?`;
// A curly quote closes a string only where JSON could go on after it; any other is part of the value.
const CURLY_STRING = String.raw`[${CURLY}]((?:\\.|[^\\\n])*?)(?:([${CURLY}"])(?=\s{0,20}(?:[:,}\]]|$))|\\?$)`;
const JSON_TOKENS = new RegExp(`${STRAIGHT_STRING}|${CURLY_STRING}|([${ODD_SPACES}]+)`, "gm");
const ESCAPED_CURLY = new RegExp(String.raw`\\(.)`, "g");

/** Undoes what chat windows and word processors do to JSON's syntax. The same characters inside a value stay. */
export function straightenJson(text: string, note: Note): string {
  if (!HAS_ODD.test(text)) return text;
  let quotes = false;
  let spaces = false;
  const straightened = text.replace(JSON_TOKENS, (whole, inner?: string, closing?: string, odd?: string) => {
    if (odd !== undefined) {
      spaces = true;
      return " ".repeat(odd.length);
    }
    if (inner === undefined) return whole;
    quotes = true;
    const content = inner.replace(ESCAPED_CURLY, (escape, character: string) =>
      CURLY.includes(character) ? '\\"' : escape,
    );
    return `"${content}${closing ? '"' : ""}`;
  });
  if (quotes) note("repaired", "Typographic quotes were read as plain ones.");
  if (spaces) note("repaired", "Non-breaking spaces were read as plain ones.");
  return straightened;
}

const INDENTATION = new RegExp(
  `^[ ${ODD_SPACES}-]+(?:[\\w./-]+(?: [\\w]+){0,3}:[ ${ODD_SPACES}]+)?|^[\\w./ -]{1,80}:[ ${ODD_SPACES}]+`,
  "gm",
);
const ODD_SPACE = new RegExp(`[${ODD_SPACES}]`, "g");
const CURLY_SCALAR = new RegExp(`(?<=: |- )[${CURLY}]([^${CURLY}"\\n]*)[${CURLY}]$`, "gm");

/** The same for text that is laid out by indentation: YAML and `kubectl describe`. */
export function straightenIndented(text: string, note: Note): string {
  if (!HAS_ODD.test(text)) return text;
  const spaced = text.replace(INDENTATION, (lead) => lead.replace(ODD_SPACE, " "));
  if (spaced !== text) note("repaired", "Non-breaking spaces were read as plain ones.");
  // Where straight quotes survive, curly ones were meant.
  if (/(?:: |- )"/.test(spaced)) return spaced;
  const quoted = spaced.replace(CURLY_SCALAR, '"$1"');
  if (quoted !== spaced) note("repaired", "Typographic quotes were read as plain ones.");
  return quoted;
}
