import type { Note } from "@/lib/model/refusal";

const PREFIXES: [name: string, pattern: RegExp][] = [
  ["Quote marks", /^ {0,3}(?:> ?){1,5}/gm],
  ["Timestamps", /^\[?(?:\d{4}-\d\d-\d\d[T ])?\d\d:\d\d:\d\d(?:[.,]\d{1,9})?(?:Z|[+-]\d\d:?\d\d)?\]?(?: |$)/gm],
  ["Line numbers", /^ {0,8}\d{1,7}(?:\t| {0,4}[|\u2502] ?|:(?!\d)| |$)/gm],
];
const PAGER_PROMPT = /^ ?--More--(?:\(\d+%\))?(?: +$)?/gm;
const CLOSING_MARK = /> ?$/gm;
const EMPHASISED_LINE = /^([ \t]*)(?:\*\*|<b>)( *(?:- )?"?[A-Za-z][\w ./-]{0,80}"?:.{0,2000}?)(?:\*\*|<\/b>)(,? *)$/gm;
const EMPHASISED_VALUE = /^([ \t]*"[^"\n]{1,100}": )(?:\*\*|<b>)(.{1,2000}?)(?:\*\*|<\/b>)(?=,? *$)/gm;
const MAX_PASTE = 1_000_000;
const SAMPLE_LENGTH = 4096;

/** Removes what mail programs, CI logs, `cat -n` and pagers put at the start of lines. Line numbers stay true. */
export function withoutLinePrefixes(original: string, holdsDocument: (text: string) => boolean, note: Note): string {
  let text = original.includes("More--") ? original.replace(PAGER_PROMPT, "") : original;
  if (text.length < original.length) note("repaired", "A pager's --More-- prompts were removed.");
  for (const [name, pattern] of PREFIXES) {
    if (!startsMostLines(pattern, text.slice(0, SAMPLE_LENGTH))) continue;
    const bare = text.replace(pattern, "");
    // The lines of `docker events` start with a time that is their own.
    if (name === "Timestamps" && !holdsDocument(bare)) continue;
    note("repaired", `${name} at the start of lines were removed.`);
    // Some mail programs mark both ends.
    text =
      name === "Quote marks" && startsMostLines(CLOSING_MARK, bare.slice(0, SAMPLE_LENGTH))
        ? bare.replace(CLOSING_MARK, "")
        : bare;
  }
  const plain =
    text.length < MAX_PASTE && /\*\*|<b>/.test(text)
      ? text.replace(EMPHASISED_LINE, "$1$2$3").replace(EMPHASISED_VALUE, "$1$2")
      : text;
  if (plain !== text) note("repaired", "Marks of emphasis were removed.");
  return plain;
}

function startsMostLines(pattern: RegExp, sample: string): boolean {
  const prefixed = sample.match(pattern)?.length ?? 0;
  return prefixed > 1 && prefixed * 2 > sample.split("\n").filter((line) => line.trim() !== "").length;
}
