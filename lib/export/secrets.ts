import { flagsOf } from "@/lib/graph/args";
import type { Container } from "@/lib/model/container";
import { hasPlaceholder, placeholder, PLACEHOLDER, splitAtPlaceholders } from "@/lib/model/placeholder";
import { FreeNames } from "./free-names";

/** Gives each removed secret the name of a variable to read it from. */
export class SecretNames {
  private readonly names = new Map<string, string>();
  private readonly free = new FreeNames("_");
  private readonly used = new Set<string>();

  constructor(containers: Container[]) {
    const marks: { name: string; mark: string; isWhole: boolean }[] = [];
    for (const { env, command, labels } of containers) {
      const flags = command?.argv.some(hasPlaceholder) ? flagsOf(command) : [];
      for (const { name, value } of [...(env ?? []), ...flags, ...(labels ?? [])]) {
        if (!value || !hasPlaceholder(value)) continue;
        for (const [mark] of value.matchAll(PLACEHOLDER)) marks.push({ name, mark, isWhole: mark === value.trim() });
      }
    }
    for (const { name, mark } of marks.filter(({ isWhole }) => isWhole)) this.assign(mark, name);
    for (const { name, mark } of marks) this.assign(mark, `${name}_SECRET`);
  }

  /** The names that the exported text refers to. */
  get referenced(): string[] {
    return [...this.used];
  }

  /** Writes a text with its literal parts through `literal` and its secrets through `reference`. */
  write(text: string, literal: (part: string) => string, reference: (name: string) => string): string {
    if (!hasPlaceholder(text)) return literal(text);
    const pieces = splitAtPlaceholders(text).map((piece) => {
      if (typeof piece === "string") return literal(piece);
      const name = this.assign(placeholder(piece.scope, piece.number), "SECRET");
      this.used.add(name);
      return reference(name);
    });
    return pieces.join("");
  }

  private assign(mark: string, wanted: string): string {
    const known = this.names.get(mark);
    if (known) return known;
    const base = wanted
      .toUpperCase()
      .replace(/[^A-Z0-9]+/g, "_")
      .replace(/^[_\d]+/, "")
      .replace(/^(PATH|HOME|PWD|USER|SHELL|.?)$/, "SECRET");
    const name = this.free.take(base);
    this.names.set(mark, name);
    return name;
  }
}
