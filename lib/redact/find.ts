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

/** Searches sources for secrets. It remembers each text that it has seen, for the redaction that follows. */
export class SecretFinder {
  readonly walker = new Walker();

  private constructor(private readonly scan: Scanner) {}

  static async load(): Promise<SecretFinder> {
    return new SecretFinder(await loadProviderScanner());
  }

  /** All the secrets of a text: those that the walker found in it, and providers' tokens. */
  secretsIn(text: string, found: readonly Secret[], publicNames: Secrets["publicNames"]): readonly Secret[] {
    const tokens = isOpaqueId(text) ? NO_SPANS : this.scan(text);
    if (found.length === 0) return tokens;
    return [
      ...tokens,
      ...found.filter((span) => !isGuess(span) || !publicNames().has(text.slice(span.start, span.end))),
    ];
  }

  find(sources: Source[]): Secrets {
    const [holders, keys] = [new Set<string>(), new Set<string>()];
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
    const visit: Visit = (text, found) => {
      const spans = this.secretsIn(text, found, publicNames);
      if (spans.length === 0) return text;
      holders.add(text);
      for (const { start, end, rule, name } of merged(spans)) {
        const secret = text.slice(start, end);
        const known = reasons.get(secret);
        if (!known || isGuess(known)) reasons.set(secret, { rule, name });
      }
      return text;
    };
    for (const document of [...documents, { words: assembledIn(sources) }])
      this.walker.walk(document, visit, { skipsKey, skipsUnnamed: isOpaqueId });
    return { reasons, publicNames, searched: new WeakSet(documents), holders };
  }
}
