import { call, callJson } from "@/lib/api/client";
import type { SnapshotIndex } from "@/lib/api/schemas";
import { captureTime } from "@/lib/model/snapshot";
import { parseSource } from "@/lib/snapshot/envelope";
import { readSnapshot } from "@/lib/snapshot/read";
import { ENVELOPE_VERSION } from "@/lib/snapshot/upgrades";
import { getItem } from "../library";
import { placeOf } from "../place";
import { decrypted, type Opened } from "./decryption";
import { indexFor, type Reader } from "./reader";

const MAX_OPENED = 4;

const apiPath = (id: string): string => `v1/snapshots/${encodeURIComponent(id)}`;

const known = new Map<string, Pick<SnapshotIndex, "mayHoldSecrets" | "gist" | "isEncrypted" | "comparison">>();
const opened = new Map<string, Opened>();

async function indexOf(id: string): Promise<SnapshotIndex> {
  const index = await callJson<SnapshotIndex>("", `${apiPath(id)}/index`);
  const { mayHoldSecrets, gist, isEncrypted, comparison } = index;
  known.set(id, { mayHoldSecrets, gist, isEncrypted, comparison });
  return index;
}

const factsOfLink = async (id: string) => known.get(id) ?? (await indexOf(id));

/** Undefined for a link that is not encrypted. */
async function unlocked(id: string): Promise<Opened | undefined> {
  const { isEncrypted, comparison } = await factsOfLink(id);
  if (!isEncrypted) return undefined;
  const result =
    opened.get(id) ?? (await decrypted(await callJson("", `${apiPath(id)}/source`), comparison?.[0] ?? id));
  opened.set(id, result);
  for (const oldest of [...opened.keys()].slice(0, -MAX_OPENED)) opened.delete(oldest);
  return result;
}

/** Whether two snapshots are the sides of one shared comparison. */
export const areOneLink = async (a: string, b: string): Promise<boolean> =>
  placeOf(a) === "shared" && a !== b && Boolean((await factsOfLink(a)).comparison?.includes(b));

export const sharedReader: Reader = {
  async overview(id) {
    const [index, item] = await Promise.all([indexOf(id), getItem(id).catch(() => undefined)]);
    const inside = await unlocked(id);
    const ownTitle = index.comparison ? undefined : item?.title;
    if (!inside) return { ...index, place: "shared", title: ownTitle ?? index.title ?? index.gist.title };
    const { snapshot, key, title, note, pins = [] } = inside;
    const capturedAt = inside.capturedAt ?? captureTime(snapshot);
    const { files, notices } = snapshot;
    const own = indexFor(snapshot);
    return {
      ...index,
      ...own,
      place: "shared",
      key,
      title: ownTitle ?? (title || own.gist.title),
      note: note || null,
      pins,
      files,
      notices,
      ...(capturedAt && { capturedAt, capturedAtGiven: true }),
    };
  },
  whole: async (id) =>
    (await unlocked(id))?.snapshot ??
    readSnapshot([{ path: "", content: await (await call("", `${apiPath(id)}/source`)).blob() }], { lazy: true }),
  async source(id, position) {
    if ((await factsOfLink(id)).isEncrypted) return undefined;
    // The server upgrades a single source before it sends it.
    return parseSource(await (await call("", `${apiPath(id)}/sources/${position}`)).text(), ENVELOPE_VERSION);
  },
  mayHoldSecrets: async (id) => ((await unlocked(id)) ?? (await factsOfLink(id))).mayHoldSecrets,
  async gist(id, whole) {
    const { gist, isEncrypted } = await factsOfLink(id);
    return isEncrypted ? indexFor(await whole()).gist : gist;
  },
};
