import { captured, merged, replaced, type Range } from "@/lib/secrets/span";
import { isProperName, isTechnical } from "./vocabulary";

// Clouds, registries and forges put their customer's name or number in fixed places. What stands there is replaced
// throughout the dump, since a company uses one name for its domain, its namespaces, its packages and its buckets.

const NAME = String.raw`([a-z\d][\w-]{1,62})`;
const UUID = String.raw`([\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12})`;
const IS = String.raw`["']?[=:] ?["']?`;
const places = (...sources: string[]): RegExp[] => sources.map((source) => new RegExp(source, "dgi"));

const NAME_PLACES = places(
  String.raw`(?:\b(?:s3[an]?|gs|gcs|oss|cos|r2|b2|az|gce):\/\/|\barn:aws[\w-]{0,10}:s3:::|\bstorage\.googleapis\.com\/|\/\/s3[\w.-]{0,40}\.amazonaws\.com\/)${NAME}`,
  String.raw`(?:\bprojects\/|\/resourceGroups\/|\barn:aws[\w-]{0,10}:e[ck]s:[\w:-]{1,40}:cluster\/|\bkubernetes\.io\/cluster\/)${NAME}`,
  String.raw`\b(?:(?:github|gitlab)\.com|bitbucket\.org|dev\.azure\.com|(?:ghcr|gcr|quay|docker)\.io|pkg\.dev)[/:]${NAME}\/`,
  String.raw`(?<![\w-])${NAME}(?::[a-z]{2,20}-[a-z]{3,12}\d:[a-z]|\.svc\.id\.goog|\.iam\.gserviceaccount\.com)`,
  String.raw`(?:bucket|project|tenant|customer|company|org|organi[sz]ation|workspace|resource.?group|storage.?account|account(?=.?name)|cluster(?=.?name))(?:.?(?:name|id))?${IS}(?![\da-f]{8}-)${NAME}(?![\w:-])`,
);

const ID_PLACES = places(
  String.raw`(?:\barn:aws[\w-]{0,10}:[\w-]{1,30}:[\w-]{0,30}:|\.amazonaws\.com\/|(?:account|owner)(?:.?(?:id|number))?(?:${IS}| ))(\d{12})(?!\d)`,
  String.raw`(?<!\d)(\d{12})\.dkr\.ecr\b`,
  String.raw`(?:\bprojects\/|project(?:.?(?:id|number))?(?:${IS}| ))(\d{6,20})(?!\w)`,
  String.raw`(?:\/subscriptions\/|\blogin\.microsoftonline\.com\/|\bsts\.windows\.net\/|(?:subscription|tenant|client|account|project|org|organi[sz]ation).?(?:id)?${IS})${UUID}`,
  String.raw`(?<![\w-])(?:i|vpc|subnet|sg|vol|eni)-([\da-f]{17})(?!\w)`,
);

/** `com.acme.billing.Main`, or a label's `com.acme.team`. */
const PACKAGE = /(?<![\w./-])(?:com|co|de|fr|nl|ch|se|uk\.co|ai)\.([a-z]{4,30})\.[a-z]/dg;
/** Places that may as well hold an ordinary word, so that only proper names are taken from them. */
const HINTS = places(
  String.raw`(?:--(?:bucket|project|namespace|org|tenant)[\w-]{0,10} |\b(?:bucket|namespace|project)\b[a-z ]{0,30}(?:: | ["']))${NAME}`,
  String.raw`(?:account|vendor|author|authors|maintainer|owner|namespace|realm)${IS}${NAME}`,
  String.raw`\.${NAME}\.svc\b`,
);
const WORD = /[A-Za-z\d]+/g;
const MAX_WORDS = 8;
/** A shorter name stands inside other words by chance. */
const MIN_EMBEDDED = 6;

const wordsIn = (name: string): string[] => name.toLowerCase().match(WORD) ?? [];
const foundIn = (text: string, patterns: RegExp[]): Range[] => patterns.flatMap((pattern) => captured(pattern, text));

/** The names and numbers that say whose dump it is. */
export class Owners {
  /** Each name's words, joined by a space. Any one separator may stand between them in the dump. */
  private readonly names = new Set<string>();
  private readonly firstWords = new Set<string>();
  private readonly embedded = new Map<string, string[]>();
  private readonly ids = new Set<string>();

  constructor(private readonly pseudonym: (kind: "name" | "account", real: string) => string) {}

  learn(text: string): void {
    const valuesIn = (patterns: RegExp[]): string[] =>
      foundIn(text, patterns).map(({ start, end }) => text.slice(start, end));
    for (const id of valuesIn(ID_PLACES)) this.ids.add(id.toLowerCase());
    for (const name of valuesIn(NAME_PLACES)) this.addName(name, wordsIn(name).length > 1);
    for (const name of valuesIn([PACKAGE, ...HINTS])) this.addName(name, false);
  }

  /** Its proper names go wherever they stand. With `isWhole`, so does a name that is made of ordinary words. */
  addName(name: string, isWhole: boolean): void {
    const words = wordsIn(name);
    const proper = words.filter(isProperName);
    for (const word of proper) {
      if (this.names.has(word)) continue;
      this.add([word]);
      const start = word.slice(0, MIN_EMBEDDED);
      if (word.length >= MIN_EMBEDDED) this.embedded.set(start, [...(this.embedded.get(start) ?? []), word]);
    }
    if (isWhole && proper.length === 0 && words.length <= MAX_WORDS && !words.every(isTechnical)) this.add(words);
  }

  hasId(text: string): boolean {
    return this.ids.has(text);
  }

  rewrite(text: string): string {
    const withoutIds =
      this.ids.size === 0
        ? text
        : text.replace(/(?<![\da-z])(?:[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}|[\da-f]{6,20})(?![\da-z])/gi, (id) =>
            this.ids.has(id.toLowerCase()) ? this.pseudonym("account", id.toLowerCase()) : id,
          );
    const inPlace = foundIn(withoutIds, NAME_PLACES.slice(0, 3)).filter(
      ({ start, end }) => !wordsIn(withoutIds.slice(start, end)).some(isProperName),
    );
    return replaced(withoutIds, merged([...this.namesIn(withoutIds), ...inPlace]), ({ start, end }) =>
      withoutIds.slice(start, end).replace(WORD, (word) => this.standInFor(word)),
    );
  }

  private add(words: string[]): void {
    this.names.add(words.join(" "));
    this.firstWords.add(words[0] ?? "");
  }

  private standInFor(word: string): string {
    const lower = word.toLowerCase();
    if (isTechnical(lower) || /^anon[a-z]+\d+$/.test(lower)) return word;
    return word === word.toUpperCase() ? this.pseudonym("name", lower).toUpperCase() : this.pseudonym("name", lower);
  }

  private namesIn(text: string): Range[] {
    const words = [...text.matchAll(WORD)].map(({ 0: word, index }) => ({
      word: word.toLowerCase(),
      start: index,
      end: index + word.length,
    }));
    return words.flatMap(({ word, start, end }, i): Range[] => {
      if (text.startsWith("://", end)) return [];
      const found = word.length > MIN_EMBEDDED ? this.embeddedIn(word, start) : [];
      for (let last = i, phrase = word; this.firstWords.has(word) && last < i + MAX_WORDS; last++) {
        const [own, next] = [words[last], words[last + 1]];
        if (own && this.names.has(phrase)) found.push({ start, end: own.end });
        if (!own || next?.start !== own.end + 1 || !/[._-]/.test(text.charAt(own.end))) break;
        phrase += ` ${next.word}`;
      }
      return found;
    });
  }

  private embeddedIn(word: string, offset: number): Range[] {
    const found: Range[] = [];
    for (let i = 0; this.embedded.size > 0 && i + MIN_EMBEDDED <= word.length; i++)
      for (const name of this.embedded.get(word.slice(i, i + MIN_EMBEDDED)) ?? [])
        if (word.startsWith(name, i)) found.push({ start: offset + i, end: offset + i + name.length });
    return found;
  }
}

/** `acme` in `acme/web:1` and in `registry.io/acme/web`. */
export function imageOwners(image: string): string[] {
  const [first = "", ...rest] = image
    .replace(/^[\w-]+:\/\//, "")
    .split("@", 1)
    .join("")
    .split("/")
    .slice(0, -1);
  if (/^(registry\.k8s\.io|k8s\.gcr\.io|mcr\.microsoft\.com|registry(\.access)?\.redhat\.(io|com))$/.test(first))
    return [];
  return /[.:]|^localhost$/.test(first) ? rest : [first, ...rest];
}

/** Those that Kubernetes, its distributions and their add-ons make. */
export const isPlatformNamespace = (name: string): boolean => /^(kube|openshift|gke|gmp|cattle|tigera)-/.test(name);
