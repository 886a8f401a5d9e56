import { JSON_TYPE, answer } from "@/lib/server/http/responses";
import { route } from "@/lib/server/http/route";
import { services } from "@/lib/server/services";
import { notFound } from "@/lib/server/store/refusals";
import { unpack } from "@/lib/server/store/encoding";

export const GET = route<{ id: string; position: string }>("snapshot source", async (_, { id, position }) => {
  const { snapshots } = services().store;
  if (!/^\d{1,6}$/.test(position)) throw notFound();
  return answer(unpack(await snapshots.packedSource(await snapshots.find(id), Number(position))), JSON_TYPE);
});
