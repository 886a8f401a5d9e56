import { answer, json, JSON_TYPE } from "@/lib/server/http/responses";
import { route } from "@/lib/server/http/route";
import { services } from "@/lib/server/services";
import { unpack, unpackSource } from "@/lib/server/store/encoding";
import { notFound } from "@/lib/server/store/refusals";
import { readable } from "@/lib/server/store/snapshots";
import { ENVELOPE_VERSION } from "@/lib/snapshot/upgrades";

export const GET = route<{ id: string; position: string }>("snapshot source", "read", async (_, { id, position }) => {
  const { snapshots } = services().store;
  if (!/^\d{1,6}$/.test(position)) throw notFound();
  const row = readable(await snapshots.find(id));
  const body = await snapshots.packedSource(row, Number(position));
  return row.envelope_version === ENVELOPE_VERSION ? answer(unpack(body), JSON_TYPE) : json(unpackSource(row, body));
});
