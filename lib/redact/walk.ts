import { MAX_DEPTH } from "@/lib/files/limits";
import { parseTolerantly } from "@/lib/parse/json-tolerant";
import { isSecretList } from "@/lib/secrets/lists";
import { isHarmless, secretKindOf } from "@/lib/secrets/names";
import { coreOf, type Span } from "@/lib/secrets/span";
import { secretsInText, secretsInValue, secretsInWords } from "@/lib/secrets/text";
import { isObject, setMember, stringify, type Json, type JsonObject } from "@/lib/util/json";
import { ENV_LISTS, ENV_MAPS, FREE_FORM, IMAGE_KEYS, LEADS, NAMING_KEYS } from "./places";

export type Path = (string | number)[];

/** Sees every string with the secrets that its place gives away, and answers with what should stand there. */
export type Visit = (text: string, spans: Span[], path: Path) => string;

const MAPS_OF_SECRETS = /^(tokens|passwords|secrets|api_?keys)$/i;

/** Walks documents, giving each string its context. Parts that do not change are shared with the original. */
export class Walker {
  private readonly path: Path = [];
  private readonly cache = new Map<string, Span[]>();
  private embedded = 0;

  private hideEnv = false;

  /** With `hideEnv`, every variable's value counts as a secret. */
  walk(document: JsonObject, visit: Visit, hideEnv = false): JsonObject {
    this.hideEnv = hideEnv;
    return this.object(document, "", visit);
  }

  private object(object: JsonObject, ownName: string, visit: Visit): JsonObject {
    // `{name: "TOKEN", value}` and `password: {value}` both name their value.
    const pairName = object.name ?? object.key ?? object.Name ?? ownName;
    let copy: JsonObject | undefined;
    for (const key of Object.keys(object)) {
      const value = object[key] ?? null;
      const isPairValue = typeof pairName === "string" && (key === "value" || key === "Value");
      const lead = LEADS.has(key) ? leadOf(object, LEADS.get(key) ?? "") : undefined;
      const newKey = key.length < 6 && !FREE_FORM.test(String(this.path.at(-1))) ? key : visit(key, [], this.path);
      this.path.push(newKey);
      // A list of pairs, or a map as in a compose file and a ConfigMap.
      const holder = String(this.path.at(isPairValue ? -3 : -2));
      const isEnvMap = !isPairValue && ENV_MAPS.test(holder) && (this.path.length === 2 || this.embedded > 0);
      const isHidden = this.hideEnv && (ENV_LISTS.test(holder) || isEnvMap);
      const ownKey = this.embedded > 0 && MAPS_OF_SECRETS.test(ownName) ? `${ownName}.${key}` : key;
      const name = isPairValue ? pairName : NAMING_KEYS.has(key) && !this.isFreeForm() ? "" : ownKey;
      const newValue =
        isHidden && typeof value !== "object"
          ? this.hidden(String(value), 0, visit)
          : this.value(value, name, lead, visit);
      this.path.pop();
      if (newValue === value && newKey === key && !copy) continue;
      copy ??= copyUpTo(object, key);
      setMember(copy, newKey, newValue);
    }
    return copy ?? object;
  }

  /** Whether keys here are chosen by people: in labels, options and JSON inside a string. */
  private isFreeForm(): boolean {
    const parent = String(this.path.at(-2));
    return FREE_FORM.test(parent) || (this.embedded > 0 && !/Ref$|^\d+$/.test(parent));
  }

  private value(value: Json, name: string, lead: Json | undefined, visit: Visit): Json {
    if (typeof value === "string") return this.string(value, name, visit);
    if (Array.isArray(value)) return this.array(value, name, lead, visit);
    if (isObject(value)) return this.object(value, name, visit);
    // YAML and JSON inside strings can hold a PIN as a number.
    const isNumber = typeof value === "number" || typeof value === "bigint";
    if (!isNumber || secretKindOf(name) === null) return value;
    const text = this.string(String(value), name, visit);
    return text === String(value) ? value : text;
  }

  private string(text: string, name: string, visit: Visit): string {
    const isNamed = name !== "" && secretKindOf(name) !== null;
    const rewritten = isNamed && !isSecretList(name) ? undefined : this.embeddedJson(text, visit);
    if (rewritten !== undefined) return visit(rewritten, [], this.path);
    return visit(text, isNamed ? secretsInValue(name, text) : this.inText(text), this.path);
  }

  private array(items: Json[], name: string, lead: Json | undefined, visit: Visit): Json[] {
    const before = [lead ?? []].flat().filter((word) => typeof word === "string");
    const isLog = this.path.at(-1) === "lines";
    const words = items.map((item) => (typeof item === "string" ? item : ""));
    const spans = isLog ? logSecrets(words) : secretsInWords([...before, ...words]).slice(before.length);
    const isEnv = ENV_LISTS.test(String(this.path.at(-1)));
    const rewritten = items.map((item, i) => {
      this.path.push(i);
      const isVariable = isEnv || /^(-e|--env)$/.test(words[i - 1] ?? "") || /^(--env=|-e\w+=)/.test(words[i] ?? "");
      const result =
        typeof item === "string"
          ? this.word(item, name, spans[i] ?? [], Boolean(isVariable), visit)
          : this.value(item, "", undefined, visit);
      this.path.pop();
      return result;
    });
    return rewritten.some((item, i) => item !== items[i]) ? rewritten : items;
  }

  private word(word: string, listName: string, spans: Span[], isVariable: boolean, visit: Visit): string {
    const valueStart = word.indexOf("=", word.startsWith("--env=") ? 6 : 0) + 1;
    if (this.hideEnv && isVariable && valueStart > 0) return this.hidden(word, valueStart, visit);
    const listKind = spans.length === 0 ? secretKindOf(listName) : null;
    if (listKind === "password" || (listKind && this.embedded > 0)) return this.string(word, listName, visit);
    const jsonStart = word.startsWith("{") ? 0 : valueStart;
    const isWhollySecret = spans.some(({ start, end }) => start <= jsonStart && end >= word.trimEnd().length);
    const rewritten = isWhollySecret ? undefined : this.embeddedJson(word.slice(jsonStart), visit);
    return rewritten === undefined
      ? visit(word, spans, this.path)
      : visit(word.slice(0, jsonStart) + rewritten, [], this.path);
  }

  private hidden(text: string, start: number, visit: Visit): string {
    const core = coreOf(text.slice(start), "env value");
    const isMasked =
      text.startsWith("[redacted-", start + core.start) && isHarmless(text.slice(start + core.start, start + core.end));
    return visit(
      text,
      core.end > core.start && !isMasked ? [{ ...core, start: start + core.start, end: start + core.end }] : [],
      this.path,
    );
  }

  /** A string that is JSON is walked as JSON. It is written anew only if something in it changed. */
  private embeddedJson(text: string, visit: Visit): string | undefined {
    if (!/^\s{0,20}(\{\s{0,200}"|\[\s{0,200}[{"])/.test(text) || this.path.length > MAX_DEPTH) return undefined;
    const wrapped = `{"":${text}}`;
    let parsed;
    try {
      parsed = parseTolerantly(wrapped);
    } catch {
      return undefined;
    }
    // Comments and repeated keys are lost in parsing, and a secret could hide in them. Such text is scanned as text.
    const value = parsed.value[""] ?? null;
    if (parsed.fault || parsed.end !== wrapped.length || !hasSameStrings(text, stringify(value))) return undefined;
    this.embedded++;
    const rewritten = this.value(value, "", undefined, visit);
    this.embedded--;
    return rewritten === value ? text : stringify(rewritten) + text.slice(text.trimEnd().length);
  }

  private inText(text: string): Span[] {
    let spans = this.cache.get(text);
    if (!spans) this.cache.set(text, (spans = secretsInText(text)));
    return spans;
  }
}

/** Where the program is not recorded, or is only a wrapper, the image's name is the best hint at it. */
function leadOf(object: JsonObject, key: string): Json | undefined {
  const [lead, image] = [object[key], IMAGE_KEYS.map((name) => object[name]).find(Boolean)];
  const isNamed = [lead].flat().some((word) => typeof word === "string" && !word.includes("entrypoint"));
  return isNamed || typeof image !== "string" ? lead : (image.split("@")[0]?.split("/").at(-1)?.split(":")[0] ?? lead);
}

function hasSameStrings(text: string, rewritten: string): boolean {
  const count = (json: string, mark: RegExp): number => json.match(mark)?.length ?? 0;
  return count(text, /"/g) === count(rewritten, /"/g) && count(text, /\/[/*]/g) <= count(rewritten, /\/[/*]/g);
}

/** A private key in a log runs over many lines. */
function logSecrets(lines: string[]): Span[][] {
  let inKey = false;
  return lines.map((line) => {
    const wasInKey = inKey;
    if (line.includes("PRIVATE KEY")) inKey = !line.includes("-----END");
    return wasInKey && inKey && line !== ""
      ? [{ start: 0, end: line.length, reason: "private key" }]
      : secretsInText(line);
  });
}

function copyUpTo(object: JsonObject, stop: string): JsonObject {
  const copy: JsonObject = {};
  for (const key of Object.keys(object)) {
    if (key === stop) break;
    setMember(copy, key, object[key] ?? null);
  }
  return copy;
}
