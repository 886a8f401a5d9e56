import type { Source } from "@/lib/model/source";
import { loadProviderScanner, type Scanner } from "@/lib/secrets/providers";
import { merged, type Span } from "@/lib/secrets/span";
import { assembledIn, namesIn } from "./places";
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
    for (const document of [...sources.flatMap(({ documents }) => documents), { words: assembledIn(sources) }]) {
      this.walker.walk(document, (text, spans) => {
        for (const { start, end, reason } of merged([...spans, ...this.scan(text)])) {
          const secret = text.slice(start, end);
          if (!reasons.has(secret)) reasons.set(secret, reason);
        }
        return text;
      });
    }
    return { reasons, publicNames: new Set(sources.flatMap(namesIn).flatMap((name) => name.split(/[/:@]/))) };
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
