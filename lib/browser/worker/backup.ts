import { strFromU8, strToU8, unzipSync, zipSync } from "fflate";
import * as z from "zod";
import { gist, notice } from "@/lib/api/schemas";
import { Refusal } from "@/lib/model/refusal";
import { changeItem, getDump, listItems, type LibraryItem } from "../library";

const FORMAT = 1;
const INDEX = "library.json";
const MAX_UNPACKED = 2 ** 31;

const text = z.string();
/** Only what the library's page reads is checked. The rest is as the library had it. */
const backup = z.object({
  inspectdeckLibrary: z.number(),
  entries: z.array(
    z.object({
      item: z.looseObject({
        id: text.regex(/^(local-)?[a-z\d]{1,40}$/),
        kind: z.enum(["local", "shared", "collection"]),
        title: text,
        note: text.nullable(),
        openedAt: z.number(),
        capturedAt: z.iso.datetime({ offset: true }),
        expiresAt: z.iso.datetime().nullable(),
        gist: gist.nullable(),
        searchText: text,
        workloads: z.array(text),
        comparison: z.array(text.regex(/^[a-z\d]+$/)).nullish(),
      }),
      dump: z.looseObject({ version: z.number(), notices: z.array(notice) }).optional(),
    }),
  ),
});

/** A zip of everything in the library: unredacted dumps, tokens and keys. */
export async function exportLibrary(): Promise<Blob> {
  const files: Record<string, Uint8Array> = {};
  const entries = [];
  for (const item of await listItems()) {
    const { sources, ...dump } = (await getDump(item.id)) ?? {};
    if (sources) files[`${item.id}.jsonl`] = new Uint8Array(await sources.arrayBuffer());
    entries.push({ item, dump: sources && dump });
  }
  const zip = zipSync(
    { [INDEX]: strToU8(JSON.stringify({ inspectdeckLibrary: FORMAT, entries })), ...files },
    { level: 3 },
  );
  return new Blob([zip as Uint8Array<ArrayBuffer>], { type: "application/zip" });
}

function unpacked(zip: Uint8Array): { files: Record<string, Uint8Array>; index: unknown } {
  let size = 0;
  try {
    const files = unzipSync(zip, { filter: ({ originalSize }) => (size += originalSize) < MAX_UNPACKED });
    return { files, index: JSON.parse(strFromU8(files[INDEX] as Uint8Array)) };
  } catch {
    throw new Refusal("unreadable", "This is not a library that Inspectdeck exported. To open a dump, use Open.");
  }
}

/** Adds what the library lacks. What it has stays as it is, and only gains tokens and keys. */
export async function importLibrary(file: Blob): Promise<{ added: number; known: number }> {
  const { files, index } = unpacked(new Uint8Array(await file.arrayBuffer()));
  if (Number((index as { inspectdeckLibrary?: unknown } | null)?.inspectdeckLibrary) > FORMAT)
    throw new Refusal("invalid", "A newer Inspectdeck exported this library. Upgrade the server.");
  const { data, error } = backup.safeParse(index);
  const lost = data?.entries.find(({ item, dump }) => item.kind === "local" && !(dump && files[`${item.id}.jsonl`]));
  if (!data || lost)
    throw new Refusal(
      "invalid",
      `This export is damaged at ${lost?.item.title ?? error?.issues[0]?.path.join(".")}. Nothing was imported.`,
    );
  const known = new Set((await listItems()).map(({ id }) => id));
  for (const { item, dump } of data.entries) {
    const sources = new Blob([(files[`${item.id}.jsonl`] ?? "") as BlobPart]);
    const defined = (own: LibraryItem | undefined) =>
      Object.fromEntries(Object.entries(own ?? {}).filter(([, value]) => value !== undefined));
    await changeItem(
      item.id,
      (own) => ({ ...item, ...defined(own) }) as unknown as LibraryItem,
      dump && !known.has(item.id) ? { ...dump, sources } : undefined,
    );
  }
  const added = data.entries.filter(({ item }) => !known.has(item.id)).length;
  return { added, known: data.entries.length - added };
}
