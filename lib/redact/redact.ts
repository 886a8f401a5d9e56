import type { Source } from "@/lib/model/container";
import { valueAt } from "@/lib/model/json";
import { hasPlaceholder, PLACEHOLDER, placeholder } from "@/lib/model/placeholder";
import { randomId } from "@/lib/model/random";
import { loadProviderScanner, type Scanner } from "@/lib/secrets/providers";
import { merged, type Span } from "@/lib/secrets/span";
import { secretsInText } from "@/lib/secrets/text";
import { CopyFinder, isDistinctive, spellingsOf } from "./copies";
import { HIDDEN_ENV, Walker, type Path } from "./walk";

export interface RedactOptions {
  /** Values that were found and should stay. */
  keep?: string[];
  /** Further texts to remove wherever they occur. */
  remove?: string[];
  hideEnv?: boolean;
  /** Redactions that are to be compared must share it. Random by default. */
  scope?: string;
}

export interface Removal {
  value: string;
  reason: string;
  /** The number in its placeholder, or null if it was kept. */
  number: number | null;
  count: number;
  /** The first few places where it stood. */
  places: string[];
}

export interface Redaction {
  sources: Source[];
  removals: Removal[];
  /** Removes the same secrets from a text that goes with the dump, such as a title or a notice. */
  text: (text: string) => string;
}

const COPY = "copy of a secret";
const MAX_PLACES = 5;

/** Replaces the secrets in sources with placeholders. Equal secrets get equal placeholders. */
export async function redact(sources: Source[], options: RedactOptions = {}): Promise<Redaction> {
  const { keep = [], remove = [], hideEnv = false, scope = randomId(6) } = options;
  const kept = new Set(keep);
  const scan = remembering(await loadProviderScanner());
  const walker = new Walker(hideEnv);
  const found = new Map<string, Removal>();
  const removalOf = (value: string, reason: string): Removal => {
    const removal = found.get(value) ?? { value, reason, number: null, count: 0, places: [] };
    found.set(value, removal);
    return removal;
  };

  // First find every secret, since a copy may stand before the place that gives it away.
  const secrets = new Set<string>();
  for (const document of sources.flatMap(({ documents }) => documents)) {
    walker.walk(document, (text, spans) => {
      for (const { start, end, reason } of merged([
        ...spans.filter((span) => span.reason !== HIDDEN_ENV),
        ...scan(text),
      ])) {
        secrets.add(removalOf(text.slice(start, end), reason).value);
      }
      return text;
    });
  }

  const copies = new CopyFinder();
  const names = publicNames(sources);
  const everywhere = [...secrets].filter((secret) => !kept.has(secret) && isDistinctive(secret) && !names.has(secret));
  for (const value of remove.filter(Boolean)) everywhere.push(removalOf(value, "removed by you").value);
  for (const secret of everywhere) for (const spelling of [secret, ...spellingsOf(secret)]) copies.add(spelling);
  const findCopies = remembering((text) => [...copies.find(text, COPY), ...encodedCopies(text, copies)]);

  let numbered = 0;
  const replace = (text: string, spans: Span[], path: Path): string => {
    const others = outsidePlaceholders(text, [...scan(text), ...findCopies(text)]);
    if (spans.length + others.length === 0) return text;
    const isKept = ({ start, end }: Span): boolean => kept.has(text.slice(start, end));
    const all = [...spans, ...others];
    for (const span of merged(all.filter(isKept)))
      count(removalOf(text.slice(span.start, span.end), span.reason), path);
    let result = "";
    let done = 0;
    for (const { start, end, reason } of merged(all.filter((span) => !isKept(span)))) {
      const removal = removalOf(text.slice(start, end), reason);
      count(removal, path);
      result += text.slice(done, start) + placeholder(scope, (removal.number ??= ++numbered));
      done = end;
    }
    return result + text.slice(done);
  };

  const redacted = sources.map((source) => {
    const documents = source.documents.map((document) => walker.walk(document, replace));
    return documents.some((document, i) => document !== source.documents[i]) ? { ...source, documents } : source;
  });
  return {
    sources: redacted,
    removals: [...found.values()].filter(({ count }) => count > 0),
    text: (text) => replace(text, secretsInText(text), []),
  };
}

function count(removal: Removal, path: Path): void {
  removal.count++;
  if (removal.places.length === MAX_PLACES) return;
  const place = path.filter((key) => typeof key === "string").join(".");
  if (!removal.places.includes(place)) removal.places.push(place);
}

function remembering(scan: Scanner): Scanner {
  const results = new Map<string, Span[]>();
  return (text) => {
    let spans = results.get(text);
    if (!spans) results.set(text, (spans = scan(text)));
    return spans;
  };
}

function outsidePlaceholders(text: string, spans: Span[]): Span[] {
  if (spans.length === 0 || !hasPlaceholder(text)) return spans;
  const taken = [...text.matchAll(PLACEHOLDER)];
  return spans.filter(
    ({ start, end }) => !taken.some(({ 0: mark, index }) => start < index + mark.length && end > index),
  );
}

/** A password that is also the container's, image's or user's name is as weak as a common word. */
function publicNames(sources: Source[]): Set<string> {
  const names = sources.flatMap(({ documents: [document] }) => [
    valueAt(document, "Name"),
    valueAt(document, "Config", "Image"),
    valueAt(document, "Config", "User"),
    valueAt(document, "metadata", "name"),
    valueAt(document, "metadata", "namespace"),
  ]);
  return new Set(names.flatMap((name) => (typeof name === "string" ? name.split(/[/:@]/) : [])));
}

/** Base64 that holds a secret, such as containerd's record of a container's whole configuration, goes whole. */
function encodedCopies(text: string, copies: CopyFinder): Span[] {
  if (text.length < 24) return [];
  return [...text.matchAll(/(?<![\w+/])[A-Za-z0-9+/]{24,}={0,2}/g)].flatMap(({ 0: encoded, index }) => {
    if (!/[A-Z]/.test(encoded) || encoded.length % 4 !== 0) return [];
    const decoded = atob(encoded);
    const holdsSecret =
      copies.find(decoded, COPY).length > 0 || secretsInText(decoded).length > 0 || /"envs?":/.test(decoded);
    return holdsSecret ? { start: index, end: index + encoded.length, reason: "base64 that holds a secret" } : [];
  });
}
