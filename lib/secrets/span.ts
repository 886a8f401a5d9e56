import { matchesIn } from "@/lib/util/regexp";
import { edgesOf } from "@/lib/util/text";

/** A stretch of a text. */
export interface Range {
  start: number;
  end: number;
  /** What the text calls it, where that is how it was found. */
  name?: string;
}

/** A stretch that is a secret, with the id of the rule that says so. */
export interface Span<Rule extends string = string> extends Range {
  rule: Rule;
}

export const NO_SPANS: readonly never[] = [];

export function shifted<Each extends Range>(ranges: readonly Each[], by: number): Each[] {
  return ranges.map((range) => ({ ...range, start: range.start + by, end: range.end + by }));
}

export function foundBy<Rule extends string>(rule: Rule, ranges: readonly Range[]): Span<Rule>[] {
  return ranges.map((range) => ({ ...range, rule }));
}

/** What the last group of a pattern with the flags `d` and `g` matches. */
export function captured(pattern: RegExp, text: string): Range[] {
  return matchesIn(text, pattern).map(({ indices }) => {
    const [start, end] = indices?.at(-1) ?? [0, 0];
    return { start, end };
  });
}

/** In order, with those that overlap joined. Of equal ones, the first is kept. */
export function merged<Each extends Range>(ranges: readonly Each[]): Each[] {
  const result: Each[] = [];
  for (const range of ranges.toSorted((a, b) => a.start - b.start || b.end - a.end)) {
    const last = result.at(-1);
    if (last && range.start < last.end) last.end = Math.max(last.end, range.end);
    else result.push({ ...range });
  }
  return result;
}

/** The ranges that neither start nor end in one of those that are taken. */
export function outside<Each extends Range>(taken: readonly Range[], ranges: Each[]): Each[] {
  if (ranges.length === 0 || taken.length === 0) return ranges;
  const isTaken = new Uint8Array(taken.reduce((last, { end }) => Math.max(last, end), 0));
  for (const { start, end } of taken) isTaken.fill(1, start, end);
  return ranges.filter(({ start, end }) => !isTaken[start] && !isTaken[end - 1]);
}

/** A text with each of some ranges, which are in order and apart, replaced. */
export function replaced<Each extends Range>(text: string, ranges: Each[], by: (range: Each) => string): string {
  const pieces = ranges.map((range, i) => text.slice(ranges[i - 1]?.end ?? 0, range.start) + by(range));
  return pieces.join("") + text.slice(ranges.at(-1)?.end ?? 0);
}

/**
 * A value without the quotes around it and the white space after it. Those are left in place, because a stray quote
 * or carriage return is often the very fault that is being looked for.
 */
export function coreOf(value: string): Range {
  const [lead, core] = edgesOf(value);
  const [start, end] = [lead.length, lead.length + core.length];
  const isQuoted = end - start >= 2 && /["']/.test(value.charAt(start)) && value[start] === value[end - 1];
  return isQuoted ? { start: start + 1, end: end - 1 } : { start, end };
}
