import type { Source } from "@/lib/model/source";
import { repeatedSecretsIn } from "@/lib/runtimes/common/attachments";
import { isGuess, type RuleId } from "@/lib/secrets/detectors";
import { loadProviderScanner, type Scanner } from "@/lib/secrets/providers";
import { PublicNames } from "@/lib/secrets/public-names";
import { merged, NO_SPANS } from "@/lib/secrets/span";
import { isOpaqueId, type Secret } from "@/lib/secrets/text";
import type { JsonObject } from "@/lib/util/json";
import { once } from "@/lib/util/lazy";
import { assembledIn } from "./places";
import { Walker, type Visit } from "./walk";

/** Why a text counts as a secret. */
export interface Reason {
  rule: RuleId;
  /** What the dump calls it, where that is how it was found. */
  name?: string;
}

/** What a search of some sources found. All of it is needed first, since a copy may stand before the secret itself. */
export interface Secrets {
  reasons: Map<string, Reason>;
  publicNames: () => PublicNames;
  searched: WeakSet<JsonObject>;
  /** The keys and texts of those documents that hold a secret in any of their places. */
  holders: Set<string>;
}

/** What only looks like a secret is none if the dump calls something so. */
export const withoutNames = (text: string, spans: readonly Secret[], publicNames: Secrets["publicNames"]): Secret[] =>
  spans.filter((span) => !isGuess(span) || !publicNames().has(text.slice(span.start, span.end)));

/** Searches sources for secrets. It remembers each text that it has seen, for the redaction that follows. */
export class SecretFinder {
  readonly walker = new Walker();
  private withoutTokens = new Set<string>();

  private constructor(private readonly scanner: Scanner) {}

  static async load(): Promise<SecretFinder> {
    return new SecretFinder(await loadProviderScanner());
  }

  /** Providers' tokens, which the walker does not look for. */
  tokensIn(text: string): readonly Secret[] {
    return isOpaqueId(text) || this.withoutTokens.has(text) ? NO_SPANS : this.scanner.scan(text);
  }

  find(sources: Source[]): Secrets {
    const [holders, keys, texts] = [new Set<string>(), new Set<string>(), new Set<string>()];
    const reasons = new Map<string, Reason>(
      sources.flatMap(repeatedSecretsIn).map((value) => [value, { rule: "kubernetes-secret" }]),
    );
    const documents = sources.flatMap((source) => source.documents);
    const publicNames = once(() => new PublicNames(documents));
    // Keys are few and keep coming, and a small set is quicker to ask.
    function skipsKey(key: string): boolean {
      if (keys.has(key)) return true;
      keys.add(key);
      return false;
    }
    const note = (text: string, spans: readonly Secret[]): void => {
      if (spans.length > 0) holders.add(text);
      for (const { start, end, rule, name } of merged(spans)) {
        const known = reasons.get(text.slice(start, end));
        if (!known || isGuess(known)) reasons.set(text.slice(start, end), { rule, name });
      }
    };
    const visit: Visit = (text, spans) => {
      texts.add(text);
      if (spans.length > 0) note(text, withoutNames(text, spans, publicNames));
      return text;
    };
    for (const document of [...documents, { words: assembledIn(sources) }])
      this.walker.walk(document, visit, { skipsKey, skipsUnnamed: isOpaqueId });
    for (const text of this.scanner.holdersAmong(texts)) {
      note(text, this.scanner.scan(text));
      texts.delete(text);
    }
    this.withoutTokens = texts;
    return { reasons, publicNames, searched: new WeakSet(documents), holders };
  }
}
