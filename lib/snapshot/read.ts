import { decode, decodeText } from "@/lib/files/decode";
import type { Entry } from "@/lib/files/entry";
import { Budget, LOCAL_LIMITS, type Limits } from "@/lib/files/limits";
import { unpack, type InputFile } from "@/lib/files/unpack";
import { Refusal, type Note } from "@/lib/model/refusal";
import type { Snapshot } from "@/lib/model/snapshot";
import { findDocuments } from "@/lib/parse/documents";
import { withoutLinePrefixes } from "@/lib/parse/line-prefixes";
import type { Origin } from "@/lib/runtimes/runtime";
import { clip } from "@/lib/util/units";
import { Assembly } from "./assembly";
import { refuseLookalike, refuseText } from "./refusals";
import { firstYamlOffset, holdsDocument, roleOf, textReaderFor } from "./sniff";

export interface ReadOptions {
  limits?: Limits;
  /** Leaves sections unchecked until they are read. `notices` then lacks their faults. */
  lazy?: boolean;
  /** Called as work is done. Reading a byte and parsing it count one each, so the total is about twice the input's size. */
  onProgress?: (work: number) => void;
}

/** Reads files of any supported format and packaging. Throws a Refusal if no container can be made out of them. */
export async function readSnapshot(
  files: InputFile[],
  { limits = LOCAL_LIMITS, lazy = false, onProgress }: ReadOptions = {},
): Promise<Snapshot> {
  const budget = new Budget(limits);
  const assembly = new Assembly();
  let entries = 0;
  for (const file of files) {
    const origin = originOf(file.path, file.inFolder ?? false, files.length > 1);
    const note: Note = (code, message) => assembly.notices.add(code, origin.prefix + message);
    await refusingInto(assembly, origin, async () => {
      for await (const entry of unpack(file, { budget, roleOf }, note, onProgress)) {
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
  return assembly.finish({ lazy });
}

export function readText(text: string, options?: ReadOptions): Promise<Snapshot> {
  return readSnapshot([{ path: "", content: new TextEncoder().encode(text) }], options);
}

async function readEntry(
  entry: Entry,
  origin: Origin,
  assembly: Assembly,
  budget: Budget,
  onProgress?: (work: number) => void,
): Promise<void> {
  if (entry.role === "log") return assembly.addLog(decode(entry.bytes), origin);
  const note: Note = (code, message) => assembly.notices.add(code, origin.prefix + message);
  const text = withoutLinePrefixes(decodeText(entry.bytes, note), holdsDocument, note);
  if (text.startsWith('{"log":')) {
    assembly.addLog(text, origin);
    return;
  }
  const lookalike = refuseLookalike(text);
  if (lookalike) throw lookalike;
  let parsed = 0;
  const onOffset = (offset: number): void => {
    onProgress?.(offset - parsed);
    parsed = offset;
  };
  let isEmpty = true;
  for (const found of textReaderFor(text)?.read(text, note) ??
    (await findDocuments(text, firstYamlOffset, budget, note, onOffset)) ??
    []) {
    isEmpty = false;
    if ("broken" in found) assembly.refuse(found.broken, origin);
    else assembly.addDocument(found, origin);
  }
  if (isEmpty) throw refuseText(text);
}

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
