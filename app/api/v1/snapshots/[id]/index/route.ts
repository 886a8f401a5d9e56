import { JSON_TYPE, answer } from "@/lib/server/http/responses";
import { route } from "@/lib/server/http/route";
import { services } from "@/lib/server/services";
import { infoOf, noticesOf } from "@/lib/server/store/snapshots";
import { unpack } from "@/lib/server/store/encoding";
import { SUMMARY_VERSION } from "@/lib/analysis/summary";

export const GET = route<{ id: string }>("snapshot index", async (_, { id }) => {
  const { store, jobs } = services();
  const row = await store.snapshots.find(id);
  if (row.summary_version < SUMMARY_VERSION) await jobs.run("refresh", { id }, row.stored_bytes);
  // The summaries are JSON already, and there may be thousands: they are passed on without being parsed.
  const head = JSON.stringify({ ...infoOf(row), notices: noticesOf(row) }).slice(0, -1);
  const summaries = unpack(await store.snapshots.packedSummaries(row));
  return answer(Buffer.concat([Buffer.from(`${head},"summaries":`), summaries, Buffer.from("}")]), JSON_TYPE);
});
