import type { Source } from "@/lib/model/container";
import { valueAt } from "@/lib/model/json";
import { loadProviderScanner, type Scanner } from "@/lib/secrets/providers";
import { merged, type Span } from "@/lib/secrets/span";
import { Walker } from "./walk";

/** What a search of some sources found. All of it is needed first, since a copy may stand before the secret itself. */
export interface Secrets {
  /** Each secret, with the reason that it counts as one. */
  reasons: Map<string, string>;
  /** A password that is also a container's, image's, database's or user's name is as weak as a common word. */
  publicNames: Set<string>;
}

/** Searches sources for secrets. It remembers each text that it has seen, for the redaction that follows. */
export class SecretFinder {
  readonly walker = new Walker();

  private constructor(readonly scan: Scanner) {}

  static async load(): Promise<SecretFinder> {
    return new SecretFinder(remembering(await loadProviderScanner()));
  }

  find(sources: Source[]): Secrets {
    const reasons = new Map<string, string>();
    for (const document of sources.flatMap(({ documents }) => documents)) {
      this.walker.walk(document, (text, spans) => {
        for (const { start, end, reason } of merged([...spans, ...this.scan(text)])) {
          const secret = text.slice(start, end);
          if (!reasons.has(secret)) reasons.set(secret, reason);
        }
        return text;
      });
    }
    return { reasons, publicNames: publicNames(sources) };
  }
}

export function remembering(scan: Scanner): Scanner {
  const results = new Map<string, Span[]>();
  return (text) => {
    let spans = results.get(text);
    if (!spans) results.set(text, (spans = scan(text)));
    return spans;
  };
}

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
