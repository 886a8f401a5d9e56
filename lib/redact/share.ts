import type { Pin } from "@/lib/model/pin";
import type { Source } from "@/lib/model/source";
import type { Envelope } from "@/lib/snapshot/envelope";
import { SecretFinder } from "./find";
import { Redactor, type RedactOptions, type Removal } from "./redactor";

export interface Described {
  title?: string;
  note?: string;
  pins?: Pin[];
}

/** Passes every text that goes with a snapshot's documents through `rewrite`. */
export function mapTexts<Part extends Envelope & Described>(
  part: Part,
  rewrite: (text: string, place: string) => string,
): Part {
  const { sources, files, notices, title, note, pins } = part;
  return {
    ...part,
    sources: sources.map((source) =>
      source.scope === undefined ? source : { ...source, scope: rewrite(source.scope, "a file's name") },
    ),
    files: files.map(({ path, use, reason }) => ({
      path: rewrite(path, "a file's name"),
      use,
      reason: reason && rewrite(reason, "a notice"),
    })),
    notices: notices.map(({ code, message }) => ({ code, message: rewrite(message, "a notice") })),
    title: title && rewrite(title, "the title"),
    note: note && rewrite(note, "the note"),
    pins: pins?.map((pin) => ({
      ...pin,
      target: rewrite(pin.target, "a pinned note"),
      text: rewrite(pin.text, "a pinned note"),
    })),
  };
}

export interface PreparedShare {
  parts: (Envelope & Described)[];
  removals: Removal[];
  /** The texts to remove that occur nowhere in what goes. */
  unmatched: string[];
}

/**
 * The parts are redacted together, so that the sides of a comparison get the same placeholders for the same secrets.
 * `searched` also has what stays behind, which may name a secret that goes bare.
 */
export async function redactParts(
  parts: (Envelope & Described)[],
  searched: Source[],
  options: RedactOptions = {},
): Promise<PreparedShare> {
  const finder = await SecretFinder.load();
  const redactor = new Redactor(finder, finder.find(searched), options);
  const redacted = parts.map((part) => {
    const sources = part.sources.map((source) => redactor.source(source, parts.length > 1 || part.sources.length > 1));
    return mapTexts({ ...part, sources }, (text, place) => redactor.text(text, place));
  });
  return { parts: redacted, removals: redactor.removals, unmatched: redactor.unmatched };
}
