import type { Note } from "@/lib/model/refusal";

const [MIN_WIDTH, MAX_WIDTH] = [40, 1000];

/**
 * Joins one long line of JSON that a terminal broke at its width. It takes lines of exactly one length, and one that
 * ends inside a string, as no line of JSON does.
 */
export function unwrapped(text: string, jsonOffset: number, note: Note): string {
  const start = text.lastIndexOf("\n", jsonOffset) + 1;
  const width = text.indexOf("\n", start) - start;
  if (width < MIN_WIDTH || width > MAX_WIDTH) return text;
  const lines: string[] = [];
  let end = start;
  for (; text.indexOf("\n", end) === end + width; end += width + 1) lines.push(text.slice(end, end + width));
  const endsInString = (line: string): boolean => line.replace(/\\./g, "").split('"').length % 2 === 0;
  if (lines.length < 3 || !lines.some(endsInString)) return text;
  note("repaired", `Lines that were wrapped at ${width} columns were joined.`);
  return text.slice(0, start) + lines.join("") + text.slice(end);
}
