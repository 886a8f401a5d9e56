import { decode } from "@/lib/files/decode";
import { SNIFF_BYTES, type Role } from "@/lib/files/entry";
import { firstJsonOffset } from "@/lib/parse/json-documents";
import { firstAnswer, RUNTIMES } from "@/lib/runtimes/registry";
import type { TextReader } from "@/lib/runtimes/runtime";

const YAML_START = new RegExp(
  String.raw`^[ \u00a0]*(?:-[ \u00a0])?(?:${RUNTIMES.flatMap(({ yamlStart }) => yamlStart?.source ?? []).join("|")})[ \t]*(?:#.*)?$`,
  "im",
);
const TEXT_READERS = RUNTIMES.flatMap(({ textReader }) => textReader ?? []);
/** What tells a description without its header may come after the JSON in an annotation. */
const LOOKAHEAD = 16 * 1024;

export const firstYamlOffset = (text: string): number => text.search(YAML_START);

/** The reader for a text whose dump is neither JSON nor YAML. It may hold JSON, so whichever starts first decides. */
export function textReaderFor(text: string): TextReader | undefined {
  const json = firstJsonOffset(text);
  return TEXT_READERS.find((reader) => {
    const start = reader.start(json === -1 ? text : text.slice(0, json + LOOKAHEAD));
    return start !== -1 && (json === -1 || start < json);
  });
}

export function holdsDocument(text: string): boolean {
  return firstJsonOffset(text) >= 0 || firstYamlOffset(text) >= 0 || textReaderFor(text) !== undefined;
}

export function roleOf(path: string, head: Uint8Array): Role {
  const start = head.length === 0 ? "" : decode(head.subarray(0, SNIFF_BYTES)).replaceAll("\r", "");
  if (/(^|\/)\._/.test(path)) return "other";
  const known = firstAnswer((runtime) => runtime.roleOf?.(path, start));
  if (known) return known;
  if (start === "" || /\.log(\.\d+)?(\.gz)?$/.test(path)) return "other";
  const looksLikeJson = /^\s{0,200}[{[]\s{0,200}["{\x1b]/m.test(start);
  return looksLikeJson || firstYamlOffset(start) >= 0 || textReaderFor(start) ? "dump" : "other";
}
