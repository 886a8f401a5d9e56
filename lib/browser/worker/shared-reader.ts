import { call, callJson } from "@/lib/api/client";
import type { SnapshotIndex } from "@/lib/api/schemas";
import { parseSource } from "@/lib/snapshot/envelope";
import { readSnapshot } from "@/lib/snapshot/read";
import { ENVELOPE_VERSION } from "@/lib/snapshot/upgrades";
import { getItem } from "../library";
import type { Reader } from "./reader";

const apiPath = (id: string): string => `v1/snapshots/${encodeURIComponent(id)}`;
const known = new Map<string, Pick<SnapshotIndex, "mayHoldSecrets" | "gist">>();

async function indexOf(id: string): Promise<SnapshotIndex> {
  const index = await callJson<SnapshotIndex>("", `${apiPath(id)}/index`);
  known.set(id, { mayHoldSecrets: index.mayHoldSecrets, gist: index.gist });
  return index;
}

export const sharedReader: Reader = {
  async overview(id) {
    const [index, item] = await Promise.all([indexOf(id), getItem(id).catch(() => undefined)]);
    return { ...index, place: "shared", title: item?.title ?? index.title ?? index.gist.title };
  },
  whole: async (id) =>
    readSnapshot([{ path: "", content: await (await call("", `${apiPath(id)}/source`)).blob() }], { lazy: true }),
  // The server upgrades a single source before it sends it.
  source: async (id, position) =>
    parseSource(await (await call("", `${apiPath(id)}/sources/${position}`)).text(), ENVELOPE_VERSION),
  mayHoldSecrets: async (id) => (known.get(id) ?? (await indexOf(id))).mayHoldSecrets,
  mayHaveCauses: async (id) => (known.get(id) ?? (await indexOf(id))).gist.cause !== undefined,
};
