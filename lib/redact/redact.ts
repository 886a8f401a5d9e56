import type { Source } from "@/lib/model/container";
import { pointerPath, pointerSegment, valueAt } from "@/lib/model/json";
import { hasPlaceholder, PLACEHOLDER, placeholder } from "@/lib/model/placeholder";
import { randomId } from "@/lib/model/random";
import { loadProviderScanner, type Scanner } from "@/lib/secrets/providers";
import { merged, type Span } from "@/lib/secrets/span";
import { secretsInText } from "@/lib/secrets/text";
import { CopyFinder, isDistinctive, spellingsOf } from "./copies";
import { Walker, type Path } from "./walk";

export interface RedactOptions {
  /** Values that were found and should stay. */
  keep?: string[];
  /** Further texts to remove wherever they occur. */
  remove?: string[];
  hideEnv?: boolean;
  /** Further sources that are only searched for secrets. */
  context?: Source[];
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
  const { keep = [], remove = [], hideEnv = false, context = [], scope = randomId(6) } = options;
  const kept = new Set(keep);
  const scan = remembering(await loadProviderScanner());
  const walker = new Walker();
  const found = new Map<string, Removal>();
  const removalOf = (value: string, reason: string): Removal => {
    const removal = found.get(value) ?? { value, reason, number: null, count: 0, places: [] };
    found.set(value, removal);
    return removal;
  };

  // First find every secret, since a copy may stand before the place that gives it away.
  const secrets = new Set<string>();
  for (const document of [...sources, ...context].flatMap(({ documents }) => documents)) {
    walker.walk(document, (text, spans) => {
      for (const { start, end, reason } of merged([...spans, ...scan(text)])) {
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
  let owner = "";
  const replace = (text: string, spans: Span[], path: Path): string => {
    const others = outsidePlaceholders(text, [...scan(text), ...findCopies(text)]);
    if (spans.length + others.length === 0) return text;
    const isKept = ({ start, end }: Span): boolean => kept.has(text.slice(start, end));
    const all = [...spans, ...others];
    for (const span of merged(all.filter(isKept)))
      count(removalOf(text.slice(span.start, span.end), span.reason), () => placeOf(owner, path, text, span.start));
    let result = "";
    let done = 0;
    for (const { start, end, reason } of merged(all.filter((span) => !isKept(span)))) {
      const removal = removalOf(text.slice(start, end), reason);
      count(removal, () => placeOf(owner, path, text, start));
      result += text.slice(done, start) + placeholder(scope, (removal.number ??= ++numbered));
      done = end;
    }
    return result + text.slice(done);
  };

  const redacted = sources.map((source): Source => {
    owner = sources.length > 1 ? nameOf(source) : "";
    const documents = source.documents.map((document) => walker.walk(document, replace, hideEnv));
    if (documents.every((document, i) => document === source.documents[i])) return source;
    // The pointer is made of keys, and a key may have been a secret.
    return source.cutAt === undefined ? { documents } : { documents, cutAt: existingPart(documents, source.cutAt) };
  });
  return {
    sources: redacted,
    removals: [...found.values()].filter(({ count }) => count > 0),
    text: (text) => replace(text, secretsInText(text), []),
  };
}

function count(removal: Removal, placeOf: () => string): void {
  removal.count++;
  if (removal.places.length === MAX_PLACES) return;
  const place = placeOf();
  if (!removal.places.includes(place)) removal.places.push(place);
}

/** Such as "web: Config.Env DATABASE_URL". */
function placeOf(owner: string, path: Path, text: string, start: number): string {
  const name = /^([\w.-]{1,80})=/.exec(text.slice(0, Math.min(start, 100)))?.[1];
  return [owner && `${owner}:`, path.filter((key) => typeof key === "string").join("."), name]
    .filter(Boolean)
    .join(" ");
}

function nameOf({ documents: [document] }: Source): string {
  const name = valueAt(document, "Name") ?? valueAt(document, "metadata", "name");
  return typeof name === "string" ? name.replace(/^\//, "").slice(0, 40) : "";
}

function existingPart(documents: Source["documents"], ref: string): string {
  const path = pointerPath(ref);
  while (path.length > 1 && valueAt(documents, ...path) === undefined) path.pop();
  return path.map(pointerSegment).join("");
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
  const taken = new Uint8Array(text.length);
  for (const { 0: mark, index } of text.matchAll(PLACEHOLDER)) taken.fill(1, index, index + mark.length);
  return spans.filter(({ start, end }) => !taken[start] && !taken[end - 1]);
}

/** A password that is also the container's, image's, database's or user's name is as weak as a common word. */
function publicNames(sources: Source[]): Set<string> {
  const names = sources.flatMap(({ documents: [document] }) => [
    valueAt(document, "Name"),
    valueAt(document, "Config", "Image"),
    valueAt(document, "Config", "User"),
    valueAt(document, "Config", "Labels", "com.docker.compose.project"),
    valueAt(document, "Config", "Labels", "com.docker.compose.service"),
    ...[valueAt(document, "Config", "Env")]
      .flat()
      .map(
        (entry) => typeof entry === "string" && /^\w{0,40}(?:USER|USERNAME|_DB|DATABASE)=([\w.-]+)$/.exec(entry)?.[1],
      ),
    valueAt(document, "metadata", "name"),
    valueAt(document, "metadata", "namespace"),
  ]);
  return new Set(names.flatMap((name) => (typeof name === "string" ? name.split(/[/:@]/) : [])));
}

/** Base64 that holds a secret, such as containerd's record of a container's whole configuration, goes whole. */
function encodedCopies(text: string, copies: CopyFinder): Span[] {
  if (!/[A-Za-z0-9+/]{24}/.test(text)) return [];
  return [...text.matchAll(/[A-Za-z0-9+/]+={0,2}/g)].flatMap(({ 0: encoded, index }) => {
    if (encoded.length < 24 || encoded.length % 4 !== 0 || !/[A-Z]/.test(encoded)) return [];
    const decoded = atob(encoded);
    const holdsSecret =
      copies.find(decoded, COPY).length > 0 || secretsInText(decoded).length > 0 || /"envs?":/.test(decoded);
    return holdsSecret ? { start: index, end: index + encoded.length, reason: "base64 that holds a secret" } : [];
  });
}
