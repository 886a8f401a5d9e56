/**
 * What stands where a secret was removed: `[redacted-k3f9x2-1]`. The scope is random and names one redaction; the
 * number counts distinct secrets within it. Neither is derived from the value.
 */
export function placeholder(scope: string, number: number): string {
  return `[redacted-${scope}-${number}]`;
}

/** How the scope begins where a value is only hidden from view, and can still be revealed. */
export const MASK_SCOPE = "mask";

/** How it begins where a value is not known to be a secret, and was only not needed. No random scope has an `o`. */
export const OMITTED_SCOPE = "omit";

export const isOmitted = (text: string): boolean => text.startsWith(`[redacted-${OMITTED_SCOPE}`);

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

export type Likeness = "same" | "different" | "unknown";

/** Placeholders of one redaction can be compared with each other. Against anything else they could stand for anything. */
export function likenessOfText(a: string, b: string): Likeness {
  if (a === b) return "same";
  if (!hasPlaceholder(a) && !hasPlaceholder(b)) return "different";
  const [ours, theirs] = [splitAtPlaceholders(a), splitAtPlaceholders(b)];
  const scopes = new Set([...ours, ...theirs].flatMap((piece) => (typeof piece === "string" ? [] : piece.scope)));
  const bothMasked = hasPlaceholder(a) && hasPlaceholder(b);
  if (bothMasked && scopes.size === 1) return "different";
  const literals = (pieces: typeof ours): string[] =>
    pieces.reduce<string[]>(
      (parts, piece) => (typeof piece === "string" ? [...parts.slice(0, -1), piece] : [...parts, ""]),
      [""],
    );
  return couldSpell(literals(ours), b) || couldSpell(literals(theirs), a) ? "unknown" : "different";
}

/** Whether filling the gaps between `literals`, each with at least one character, can give `text`. */
function couldSpell(literals: string[], text: string): boolean {
  const [first = "", ...rest] = literals;
  const last = rest.pop();
  if (last === undefined || !text.startsWith(first) || !text.endsWith(last)) return false;
  let offset = first.length;
  for (const literal of rest) {
    const found = text.indexOf(literal, offset + 1);
    if (found === -1) return false;
    offset = found + literal.length;
  }
  return offset < text.length - last.length;
}
