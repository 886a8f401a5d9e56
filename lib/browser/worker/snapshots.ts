import { defaultTitle, gistOf, searchTextOf } from "@/lib/analysis/gist";
import { parseContainerKey, summariesOf, type Summary } from "@/lib/analysis/summary";
import { call, callJson } from "@/lib/api/client";
import type { SnapshotIndex, SnapshotInfo } from "@/lib/api/schemas";
import { ENVELOPE_VERSION, parseSource } from "@/lib/formats/envelope";
import { readDump } from "@/lib/formats/read-dump";
import { dumpOf, readSource } from "@/lib/formats/registry";
import type { Container, Dump } from "@/lib/model/container";
import { unique } from "@/lib/model/group";
import { stringify } from "@/lib/model/json";
import { randomId } from "@/lib/model/random";
import { Refusal, type Notice } from "@/lib/model/refusal";
import { workloadKey } from "@/lib/model/workload";
import { changeItem, getDump, getItem, isLocal, localId, type LibraryItem } from "../library";

/** A snapshot at a glance. Local and shared ones differ only in how this and their documents are loaded. */
export interface Overview extends SnapshotInfo {
  title: string;
  summaries: Summary[];
  notices: Notice[];
}

const MAX_CACHED_DUMPS = 6;
const SOURCES_PER_STEP = 200;
/** A larger dump is shown at once and saved meanwhile. */
const SAVE_FIRST_UP_TO = 500;
const FIRST_PAINT_MS = 600;

const dumps = new Map<string, Promise<Dump>>();
const sharesHoldSecrets = new Map<string, boolean>();
const summaries = new WeakMap<Dump, Summary[]>();
/** Local snapshots that are not in IndexedDB: not yet, or because the browser refused. */
const unsaved = new Map<string, { item: LibraryItem; dump: Dump; failed: boolean }>();

const missingLocal = (): Refusal =>
  new Refusal(
    "not-found",
    "This snapshot is not in this browser's library. It was removed, or the link came from another browser: only a link made with Share opens elsewhere.",
  );
const apiPath = (id: string): string => `v1/snapshots/${encodeURIComponent(id)}`;

export function dumpFor(id: string): Promise<Dump> {
  const held = unsaved.get(id);
  return cached(
    id,
    dumps.get(id) ?? (held ? Promise.resolve(held.dump) : isLocal(id) ? loadLocal(id) : loadShared(id)),
  );
}

/** A local dump as it is stored now, to be changed. Another tab may have added to it. */
export function freshDump(id: string): Promise<Dump> {
  dumps.delete(id);
  return dumpFor(id);
}

function cached(id: string, dump: Promise<Dump>): Promise<Dump> {
  dumps.delete(id);
  dumps.set(id, dump);
  for (const oldest of [...dumps.keys()].slice(0, -MAX_CACHED_DUMPS)) dumps.delete(oldest);
  dump.catch(() => dumps.delete(id));
  return dump;
}

async function loadLocal(id: string): Promise<Dump> {
  const stored = await getDump(id).catch(() => undefined);
  if (!stored) throw missingLocal();
  return dumpOf((await stored.sources.text()).trimEnd().split("\n").map(parseSource), stored.notices);
}

async function loadShared(id: string): Promise<Dump> {
  const response = await call("", `${apiPath(id)}/source`);
  return readDump([{ path: "", content: await response.blob() }]);
}

/** False for a share that is known to have none left. Its containers can be loaded and shown one at a time. */
export async function mayHoldSecrets(id: string): Promise<boolean> {
  if (!isLocal(id) && !sharesHoldSecrets.has(id)) await overview(id);
  return sharesHoldSecrets.get(id) ?? true;
}

/** One container. Of a shared snapshot only its own source is fetched. */
export async function containerFor(id: string, key: string): Promise<Container> {
  const place = parseContainerKey(key);
  let container: Container | undefined;
  if (place && (isLocal(id) || dumps.has(id))) {
    const { sources, containers } = await dumpFor(id);
    container = containers.find(({ source, part }) => source === sources[place.sourceIndex] && part === place.part);
  } else if (place) {
    container = readSource(parseSource(await (await call("", `${apiPath(id)}/sources/${place.sourceIndex}`)).text()))[
      place.part
    ];
  }
  if (!container) throw new Refusal("not-found", "This snapshot has no such container.");
  return container;
}

export function summariesFor(dump: Dump): Summary[] {
  const known = summaries.get(dump) ?? summariesOf(dump);
  summaries.set(dump, known);
  return known;
}

export async function overview(id: string): Promise<Overview> {
  if (!isLocal(id)) {
    const index = await callJson<SnapshotIndex>("", `${apiPath(id)}/index`);
    sharesHoldSecrets.set(id, index.mayHoldSecrets);
    const item = await getItem(id).catch(() => undefined);
    return { ...index, title: item?.title ?? index.title ?? defaultTitle(index.summaries) };
  }
  const held = unsaved.get(id);
  const item = held?.item ?? (await getItem(id).catch(() => undefined));
  if (!item) throw missingLocal();
  const dump = await dumpFor(id);
  const warning = held?.failed
    ? [
        {
          code: "not-saved",
          message:
            "The browser would not store this snapshot, so it is gone after a reload. Its storage may be full or turned off.",
        },
      ]
    : [];
  const { title, note, capturedAt, capturedAtGiven } = item;
  return {
    id,
    title,
    note,
    capturedAt,
    capturedAtGiven,
    expiresAt: null,
    summaries: summariesFor(dump),
    notices: [...warning, ...dump.notices],
  };
}

export function itemOf({
  id,
  title,
  note,
  capturedAt,
  capturedAtGiven,
  expiresAt,
  summaries,
}: Omit<Overview, "notices">): LibraryItem {
  const described = {
    gist: gistOf(summaries),
    searchText: searchTextOf(summaries),
    workloads: unique(summaries.map(workloadKey)),
  };
  return {
    id,
    kind: isLocal(id) ? "local" : "shared",
    title,
    note,
    openedAt: Date.now(),
    capturedAt,
    capturedAtGiven,
    expiresAt,
    ...described,
  };
}

/** The overview of a snapshot that is being looked at, which puts it at the top of the library. */
export async function visit(id: string): Promise<Overview> {
  const seen = await overview(id);
  if (!unsaved.has(id))
    void changeItem(id, (item) => ({ ...item, ...itemOf(seen), title: item?.title ?? seen.title })).catch(
      () => undefined,
    );
  return seen;
}

export async function addLocal(
  dump: Dump,
  { title, capturedAt }: { title?: string; capturedAt?: string } = {},
): Promise<string> {
  const id = localId(randomId(12));
  const all = summariesFor(dump);
  const time = { capturedAt: capturedAt ?? new Date().toISOString(), capturedAtGiven: capturedAt !== undefined };
  await saveLocal(
    itemOf({ id, title: title ?? defaultTitle(all), note: null, expiresAt: null, summaries: all, ...time }),
    dump,
  );
  return id;
}

export async function replaceLocal(id: string, dump: Dump): Promise<void> {
  await saveLocal(itemOf({ ...(await overview(id)), summaries: summariesFor(dump) }), dump);
}

async function saveLocal(item: LibraryItem, dump: Dump): Promise<void> {
  const held = { item, dump, failed: false };
  unsaved.set(item.id, held);
  void cached(item.id, Promise.resolve(dump));
  const isLarge = dump.sources.length > SAVE_FIRST_UP_TO;
  const saving = serialise(dump, isLarge)
    .then((sources) => changeItem(item.id, () => item, { version: ENVELOPE_VERSION, sources, notices: dump.notices }))
    .then(
      () => unsaved.delete(item.id),
      () => (held.failed = true),
    );
  if (!isLarge) await saving;
}

async function serialise({ sources }: Dump, inSteps: boolean): Promise<Blob> {
  const parts: Blob[] = [];
  for (let start = 0; start < sources.length; start += SOURCES_PER_STEP) {
    // Lets the page's own requests in between.
    if (inSteps) await new Promise((resolve) => setTimeout(resolve, start === 0 ? FIRST_PAINT_MS : 0));
    parts.push(new Blob(sources.slice(start, start + SOURCES_PER_STEP).map((source) => `${stringify(source)}\n`)));
  }
  return new Blob(parts);
}
