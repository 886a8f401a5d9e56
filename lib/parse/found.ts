import type { Refusal } from "@/lib/model/refusal";
import type { JsonObject } from "@/lib/util/json";

/** One thing found in a text: a document, or the reason that one could not be read. */
export type Found = FoundDocument | { broken: Refusal };

export interface FoundDocument {
  document: JsonObject;
  /** A pointer to the innermost object or list that lost something, or `ANYWHERE`. */
  cutAt?: string;
  /** It is the end of an object whose start, with the key that names it, was not copied. */
  lacksStart?: boolean;
}

/** YAML has no marks of its own for a start and an end, so they are known by the keys that dumps have. */
export interface YamlDumps {
  /** -1 if there is none. */
  start: (text: string) => number;
  lacksEnd: (document: JsonObject) => boolean;
}

/** Answers "line 3, column 7" for rising offsets without counting from the top each time. */
export class LineCounter {
  private line = 1;
  private lineStart = 0;
  private nextBreak: number;

  constructor(private readonly text: string) {
    this.nextBreak = text.indexOf("\n");
  }

  lineAt(offset: number): number {
    while (this.nextBreak !== -1 && this.nextBreak < offset) {
      this.line++;
      this.lineStart = this.nextBreak + 1;
      this.nextBreak = this.text.indexOf("\n", this.lineStart);
    }
    return this.line;
  }

  placeOf(offset: number): string {
    return `line ${this.lineAt(offset)}, column ${offset - this.lineStart + 1}`;
  }
}
