import type { Span } from "@/lib/secrets/span";

const PREFIX = 6;

/**
 * Whether a secret can be removed wherever it occurs. One that is short, a plain word or a number also occurs for other
 * reasons, and the holes that it left would spell it.
 */
export function isDistinctive(secret: string): boolean {
  if (secret.length < PREFIX || /^(.)\1*$/s.test(secret)) return false;
  return secret.length >= 12 || !/^([a-z]*([A-Z][a-z]{2,})*|[A-Z]+|[\d.]+)$/.test(secret);
}

/** A secret as it may be spelt elsewhere: in a URL, inside JSON or a shell's quotes, in base64. */
export function spellingsOf(secret: string): string[] {
  const attempt = (spell: () => string): string => {
    try {
      return spell();
    } catch {
      return secret;
    }
  };
  const escaped = JSON.stringify(secret).slice(1, -1);
  return [
    attempt(() => encodeURIComponent(secret)),
    attempt(() => decodeURIComponent(secret)),
    attempt(() => btoa(secret).replace(/=+$/, "")),
    escaped,
    escaped.replace(/[<>&]/g, (character) => `\\u00${character.charCodeAt(0).toString(16)}`),
    secret.replace(/\\(.)/g, "$1"),
  ].filter((spelling) => spelling !== secret && spelling.length >= PREFIX);
}

function hashAt(text: string, offset: number): number {
  let hash = 0;
  for (let i = offset; i < offset + PREFIX; i++) hash = (hash * 31 + text.charCodeAt(i)) & 0x3fffffff;
  return hash;
}

/** Finds any of many strings in one pass over a text, by an index of their first characters and their lengths. */
export class CopyFinder {
  private readonly lengths = new Map<number, Set<number>>();
  private readonly known = new Set<string>();
  private readonly short: string[] = [];

  add(text: string): void {
    if (text.length < PREFIX) return void this.short.push(text);
    const hash = hashAt(text, 0);
    this.lengths.set(hash, (this.lengths.get(hash) ?? new Set<number>()).add(text.length));
    this.known.add(text);
  }

  find(text: string, reason: string): Span[] {
    const spans: Span[] = [];
    for (let start = 0; this.known.size > 0 && start <= text.length - PREFIX; start++) {
      let end = start;
      for (const length of this.lengths.get(hashAt(text, start)) ?? []) {
        if (start + length > end && start + length <= text.length && this.known.has(text.slice(start, start + length)))
          end = start + length;
      }
      if (end === start) continue;
      spans.push({ start, end, reason });
      start = end - 1;
    }
    for (const word of this.short) {
      for (let start = text.indexOf(word); start !== -1; start = text.indexOf(word, start + word.length)) {
        spans.push({ start, end: start + word.length, reason });
      }
    }
    return spans;
  }
}
