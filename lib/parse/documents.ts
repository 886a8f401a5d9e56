import type { Budget } from "@/lib/files/limits";
import type { Note } from "@/lib/model/refusal";
import type { Found, YamlDumps } from "./found";
import { firstJsonOffset, jsonDocuments } from "./json-documents";
import { withoutPythonRepr } from "./python";
import { straightenIndented, straightenJson } from "./typography";
import { unwrapped } from "./wrapping";

const QUOTED_JSON = /^[ \t]*("(?:\\+[nrt"]|\s){0,40}[[{].*")[ \t,]*$/gm;
const MAX_QUOTINGS = 3;

/** The JSON or YAML documents in a text, or null if it holds neither. */
export async function findDocuments(
  text: string,
  yaml: YamlDumps,
  budget: Budget,
  note: Note,
  onOffset?: (offset: number) => void,
): Promise<Iterable<Found> | null> {
  // YAML can hold JSON in an annotation, so whichever starts first decides.
  const json = firstJsonOffset(text);
  if (yaml.start(json === -1 ? text : text.slice(0, json)) >= 0) {
    const { yamlDocuments } = await import("./yaml-documents");
    const straight = straightenIndented(text, note);
    return yamlDocuments(straight, yaml, budget, note);
  }
  const unwrappedText = json === -1 ? text : unwrapped(text, json, note);
  let straight = straightenJson(withoutPythonRepr(unwrappedText, json, note), note);
  for (let quotings = 0; firstJsonOffset(straight) === -1; quotings++) {
    const inner = straight.replace(QUOTED_JSON, unquote);
    if (inner === straight || quotings === MAX_QUOTINGS) return null;
    note("repaired", "The dump was inside a JSON string and was taken out of it.");
    straight = inner;
  }
  return jsonDocuments(straight, budget, note, onOffset);
}

function unquote(line: string, literal: string): string {
  try {
    return JSON.parse(literal) as string;
  } catch {
    return line;
  }
}
