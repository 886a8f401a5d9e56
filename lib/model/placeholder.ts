/**
 * What stands where a secret was removed: `[redacted-k3f9x2-1]`. The scope is random and names one redaction; the
 * number counts distinct secrets within it. Neither is derived from the value.
 */
export function placeholder(scope: string, number: number): string {
  return `[redacted-${scope}-${number}]`;
}

export const PLACEHOLDER = /\[redacted-([a-z0-9]{4,16})-(\d{1,9})\]/g;

export type TextPiece = string | { scope: string; number: number };

export function hasPlaceholder(text: string): boolean {
  return text.includes("[redacted-") && text.search(PLACEHOLDER) >= 0;
}

export function splitAtPlaceholders(text: string): TextPiece[] {
  const pieces: TextPiece[] = [];
  let end = 0;
  for (const { 0: whole, 1: scope = "", 2: number, index } of text.matchAll(PLACEHOLDER)) {
    if (index > end) pieces.push(text.slice(end, index));
    pieces.push({ scope, number: Number(number) });
    end = index + whole.length;
  }
  if (end < text.length) pieces.push(text.slice(end));
  return pieces;
}
