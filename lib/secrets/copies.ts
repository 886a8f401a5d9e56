import type { Range } from "./span";

const PREFIX = 6;
const BASE = 31;
const FILTER_BITS = 20;

/**
 * Whether a secret's characters are that secret wherever they occur. One that is short, a plain word or a number also
 * occurs inside other words.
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

/** The tokens of a secret that is a list of them: `a,b` or `["a", "b"]`. Words are left, which may be settings. */
export function itemsOf(secret: string): string[] {
  if (!/^\[|^\S+,/.test(secret) || /[{:]/.test(secret)) return [];
  return secret.split(/[\s,"'[\]]+/).filter((item) => item.length >= 10 && /\d[a-z]|[a-z]\d{3}/i.test(item));
}

/** A hash of the last PREFIX characters. The one before them is shifted out, so moving on takes one step. */
const withNext = (hash: number, text: string, offset: number): number =>
  ((hash << 5) ^ text.charCodeAt(offset)) & 0x3fffffff;

function hashAt(text: string, offset: number): number {
  let hash = 0;
  for (let i = offset; i < offset + PREFIX; i++) hash = withNext(hash, text, i);
  return hash;
}

const slotOf = (prefix: number): number => Math.imul(prefix, 0x9e3779b1) >>> (32 - FILTER_BITS);

/** The hash of each of a text's beginnings, from which the hash of any stretch follows without reading it again. */
function runningHashes(text: string): Int32Array {
  const hashes = new Int32Array(text.length + 1);
  for (let i = 0, hash = 0; i < text.length; i++)
    hashes[i + 1] = hash = (Math.imul(hash, BASE) + text.charCodeAt(i)) | 0;
  return hashes;
}

function baseToThe(length: number): number {
  let power = 1;
  for (let i = 0; i < length; i++) power = Math.imul(power, BASE);
  return power;
}

/** Finds any of many strings in one pass over a text, by an index of their first characters, lengths and hashes. */
export class CopyFinder {
  private readonly powersByPrefixAndLength = new Map<number, Map<number, number>>();
  private readonly mayBePrefix = new Uint8Array(1 << FILTER_BITS);
  private readonly hashes = new Set<number>();
  private readonly known = new Set<string>();
  private readonly short: string[] = [];

  add(text: string): void {
    if (text.length < PREFIX) return void this.short.push(text);
    if (this.known.has(text)) return;
    const prefix = hashAt(text, 0);
    this.mayBePrefix[slotOf(prefix)] = 1;
    const powers = this.powersByPrefixAndLength.get(prefix) ?? new Map<number, number>();
    this.powersByPrefixAndLength.set(prefix, powers.set(text.length, baseToThe(text.length)));
    this.hashes.add(runningHashes(text)[text.length] ?? 0);
    this.known.add(text);
  }

  find(text: string): Range[] {
    const spans: Range[] = [];
    let running: Int32Array | undefined;
    const { mayBePrefix } = this;
    const length = this.known.size > 0 && text.length >= PREFIX ? text.length : 0;
    for (let i = 0, prefix = 0, done = 0; i < length; i++) {
      prefix = withNext(prefix, text, i);
      const start = i + 1 - PREFIX;
      if (start < done || mayBePrefix[slotOf(prefix)] === 0) continue;
      const powers = this.powersByPrefixAndLength.get(prefix);
      const end = powers ? this.longestAt(text, start, powers, (running ??= runningHashes(text))) : start;
      if (end === start) continue;
      spans.push({ start, end });
      done = end;
    }
    for (const word of this.short) {
      for (let start = text.indexOf(word); start !== -1; start = text.indexOf(word, start + word.length)) {
        spans.push({ start, end: start + word.length });
      }
    }
    return spans;
  }

  /** The end of the longest known string that starts there, or else `start`. */
  private longestAt(text: string, start: number, powers: Map<number, number>, running: Int32Array): number {
    let end = start;
    for (const [length, power] of powers) {
      if (start + length <= end || start + length > text.length) continue;
      const hash = ((running[start + length] ?? 0) - Math.imul(running[start] ?? 0, power)) | 0;
      if (this.hashes.has(hash) && this.known.has(text.slice(start, start + length))) end = start + length;
    }
    return end;
  }
}

const isWordCharacter = (character: string): boolean => /[\p{L}\p{N}]/u.test(character);

/** A part of a time, a version or an address. */
const isInLongerNumber = (text: string, start: number, end: number): boolean =>
  /^\d+$/.test(text.slice(start, end)) &&
  (/\w[.:-]$/.test(text.slice(Math.max(start - 2, 0), start)) || /^[.:/-]\w/.test(text.slice(end, end + 2)));

/** Finds weak secrets where they stand as whole words. Inside an id or a time they are chance. */
export class WordFinder {
  private readonly lengthsByInitial = new Map<string, Set<number>>();
  private readonly words = new Set<string>();

  add(word: string): void {
    this.lengthsByInitial.set(
      word.charAt(0),
      (this.lengthsByInitial.get(word.charAt(0)) ?? new Set<number>()).add(word.length),
    );
    this.words.add(word);
  }

  find(text: string): Range[] {
    const spans: Range[] = [];
    for (let start = 0; this.words.size > 0 && start < text.length; start++) {
      const lengths = this.lengthsByInitial.get(text.charAt(start));
      if (!lengths || isWordCharacter(text.charAt(start - 1))) continue;
      for (const length of lengths) {
        const end = start + length;
        const word = end <= text.length && !isWordCharacter(text.charAt(end)) ? text.slice(start, end) : "";
        if (this.words.has(word) && !isInLongerNumber(text, start, end)) spans.push({ start, end });
      }
    }
    return spans;
  }
}
