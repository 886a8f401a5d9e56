import { decodeText } from "@/lib/intake/decode";
import { findDocuments } from "@/lib/intake/documents";
import type { Entry } from "@/lib/intake/entry";
import type { Found, Note } from "@/lib/intake/found";
import { firstJsonOffset } from "@/lib/intake/json-documents";
import { Budget, LOCAL_LIMITS, type Limits } from "@/lib/intake/limits";
import { withoutLinePrefixes } from "@/lib/intake/line-prefixes";
import { firstDescribeOffset } from "@/lib/intake/sniff";
import { straightenIndented } from "@/lib/intake/typography";
import { unpack, type InputFile } from "@/lib/intake/unpack";
import type { Dump } from "@/lib/model/container";
import { Refusal } from "@/lib/model/refusal";
import { clip } from "@/lib/model/units";
import { Assembly, type Origin } from "./assembly";
import { eventsInText } from "./attachments";
import { describedDocuments } from "./kubectl-describe";
import { refuseCrictlTable, refuseText } from "./near-misses";

export type { InputFile };

const DESCRIBE_LOOKAHEAD = 16 * 1024;

export interface ReadOptions {
  limits?: Limits;
  /** Called as work is done. Reading a byte and parsing it count one each, so the total is about twice the input's size. */
  onProgress?: (work: number) => void;
}

/** Reads files of any supported format and packaging. Throws a Refusal if no container can be made out of them. */
export async function readDump(
  files: InputFile[],
  { limits = LOCAL_LIMITS, onProgress }: ReadOptions = {},
): Promise<Dump> {
  const budget = new Budget(limits);
  const assembly = new Assembly();
  let entries = 0;
  for (const file of files) {
    const origin = originOf(file.path, file.inFolder ?? false, files.length > 1);
    const note: Note = (code, message) => assembly.notices.add(code, origin.prefix + message);
    await refusingInto(assembly, origin, async () => {
      for await (const entry of unpack(file, budget, note, onProgress)) {
        const own = entry.bundled ? originOf(entry.path, true, true) : origin;
        if (entry.role === "dump") entries++;
        await refusingInto(assembly, own, () => readEntry(entry, own, assembly, budget, onProgress));
      }
    });
  }
  if (entries === 0) {
    const message =
      "No container dump was found there. From a Docker host, take /var/lib/docker/containers, which holds a config.v2.json for each container. " +
      "In a folder or an archive, logs (*.log), archives inside archives and files that do not start like a dump are passed over: give such a file on its own.";
    assembly.refuse(new Refusal("empty", message), originOf("", false, false));
  }
  return assembly.finish();
}

export function readText(text: string, options?: ReadOptions): Promise<Dump> {
  return readDump([{ path: "", content: new TextEncoder().encode(text) }], options);
}

async function readEntry(
  entry: Entry,
  origin: Origin,
  assembly: Assembly,
  budget: Budget,
  onProgress?: (work: number) => void,
): Promise<void> {
  if (entry.role === "log") return assembly.addLog(new TextDecoder().decode(entry.bytes), origin);
  const note: Note = (code, message) => assembly.notices.add(code, origin.prefix + message);
  const text = withoutLinePrefixes(decodeText(entry.bytes, note), note);
  if (text.startsWith('{"log":')) {
    assembly.addLog(text, origin);
    return;
  }
  const table = refuseCrictlTable(text);
  if (table) throw table;
  let parsed = 0;
  const onOffset = (offset: number): void => {
    onProgress?.(offset - parsed);
    parsed = offset;
  };
  let isEmpty = true;
  for (const found of describedIn(text, note) ??
    (await findDocuments(text, budget, note, onOffset)) ??
    eventsInText(text).map(asFound)) {
    isEmpty = false;
    if ("broken" in found) assembly.refuse(found.broken, origin);
    else assembly.addDocument(found, origin);
  }
  if (isEmpty) throw refuseText(text);
}

function describedIn(text: string, note: Note): Found[] | undefined {
  const json = firstJsonOffset(text);
  // What tells a description without its header may come after the JSON in an annotation.
  const start = firstDescribeOffset(json === -1 ? text : text.slice(0, json + DESCRIBE_LOOKAHEAD));
  if (start === -1 || (json !== -1 && json < start)) return undefined;
  const straight = straightenIndented(text, note);
  return describedDocuments(straight, firstDescribeOffset(straight), note);
}

const asFound = (document: Extract<Found, { document: unknown }>["document"]): Found => ({ document });

function originOf(path: string, bundled: boolean, isOneOfMany: boolean): Origin {
  const folder = path.slice(0, Math.max(path.lastIndexOf("/"), path.lastIndexOf("\\")) + 1);
  const name = path
    .split(/[\\/]/)
    .slice(-2)
    .join("/")
    .replace(/([0-9a-f]{12})[0-9a-f]{52}/g, "$1");
  return { folder, bundled, prefix: isOneOfMany && name ? `${clip(name, 80)}: ` : "" };
}

/** One bad file costs that file and a notice. */
async function refusingInto(assembly: Assembly, origin: Origin, work: () => Promise<void>): Promise<void> {
  try {
    await work();
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    assembly.refuse(error, origin);
  }
}
