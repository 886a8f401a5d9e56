import { isObject, type Json, type JsonObject } from "@/lib/util/json";
import { secretKindOf, wordsOf } from "./names";

/** Fields that say what something is called, or which of a runtime's own words applies to it. */
const NAMING_FIELD =
  /(names?|namespace|image|user|aliases|kind|type|status|phase|reason|action|protocol|policy|driver|mode|project|service|app)$/i;
const ID_FIELD = /(id|hash)$/i;
const NAMING_VARIABLE = /^\w{0,40}(user|username|db|database|db_name|host)$/i;

/**
 * What a dump calls things: its containers, images, users, databases, hosts and fields. A password that is one of these
 * cannot be removed everywhere, since an image that read `[redacted]:16` would give it away.
 */
export class PublicNames {
  private readonly names = new Set<string>();
  private readonly words = new Set<string>();
  private readonly keys = new Map<string, "name" | "id" | "variable" | null>();
  private readonly seen = new Set<string>();

  constructor(documents: JsonObject[]) {
    for (const document of documents) this.learn(document, null);
  }

  has(text: string): boolean {
    return this.names.has(text);
  }

  /** Also as one word of a name, in any letter case. */
  hasWord(text: string): boolean {
    return this.names.has(text) || this.words.has(text.toLowerCase());
  }

  private learn(value: Json, role: ReturnType<PublicNames["roleOf"]>): void {
    if (Array.isArray(value)) for (const item of value) this.learnItem(item, role);
    else if (isObject(value)) {
      for (const key in value) this.learn(value[key] ?? null, this.roleOf(key));
      if (typeof value.name === "string" && "value" in value)
        this.learn(value.value ?? null, this.roleOf(value.name) && "variable");
    } else if (typeof value !== "string" || role === null || value.length > 300) return;
    else if (role === "id") {
      if (value === value.toLowerCase()) this.names.add(value);
    } else if (role === "name" ? !value.includes("://") : /^[\w.-]+$/.test(value)) this.add(value);
  }

  private learnItem(item: Json, role: ReturnType<PublicNames["roleOf"]>): void {
    const [lead, name] = (typeof item === "string" && /^([A-Za-z_]\w{0,80})=/.exec(item)) || [];
    if (lead && name) this.learn((item as string).slice(lead.length), this.roleOf(name) && "variable");
    else this.learn(item, role);
  }

  private roleOf(key: string): "name" | "id" | "variable" | null {
    let role = this.keys.get(key);
    if (role !== undefined) return role;
    const isVariable = key === key.toUpperCase() && key.length > 3;
    role =
      secretKindOf(key) === "password"
        ? null
        : NAMING_VARIABLE.test(key)
          ? "variable"
          : isVariable
            ? null
            : NAMING_FIELD.test(key)
              ? "name"
              : ID_FIELD.test(key) && !secretKindOf(key)
                ? "id"
                : null;
    this.keys.set(key, role);
    // A key may be a secret itself, so only one that is made of words counts.
    if (/^[A-Za-z_./-]+$/.test(key)) this.add(key);
    return role;
  }

  private add(name: string): void {
    if (this.seen.has(name)) return;
    this.seen.add(name);
    for (const part of [name, ...name.split(/[/:@]/), ...name.split(/[/:@._-]/)]) this.names.add(part);
    for (const word of wordsOf(name)) this.words.add(word);
  }
}
