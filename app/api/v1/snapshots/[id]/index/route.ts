import { JSON_TYPE, answer } from "@/lib/server/http/responses";
import { route } from "@/lib/server/http/route";
import { refresh } from "@/lib/server/refresh";
import { services } from "@/lib/server/services";
import { infoOf } from "@/lib/server/store/snapshots";
import { noticesOf, unpack } from "@/lib/server/store/encoding";
import { SUMMARY_VERSION } from "@/lib/analysis/summary";

export const GET = route<{ id: string }>("snapshot index", async (_, { id }) => {
  const { store } = services();
  const row = await store.snapshots.find(id);
  if (row.summary_version < SUMMARY_VERSION) await refresh(services(), row);
  // The summaries are JSON already, and there may be thousands: they are passed on without being parsed.
  const head = JSON.stringify({
    ...infoOf(row),
    notices: noticesOf(row),
    mayHoldSecrets: row.may_hold_secrets === 1,
  }).slice(0, -1);
  const summaries = unpack(await store.snapshots.packedSummaries(row));
  return answer(Buffer.concat([Buffer.from(`${head},"summaries":`), summaries, Buffer.from("}")]), JSON_TYPE);
});
