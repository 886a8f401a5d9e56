import type { SnapshotSummary } from "@/lib/views/snapshot-summary";
import { SUMMARY_VERSION } from "@/lib/views/summary";
import type { Pin } from "@/lib/model/pin";
import { answer, JSON_TYPE } from "@/lib/server/http/responses";
import { route } from "@/lib/server/http/route";
import { rederive } from "@/lib/server/refresh";
import { services } from "@/lib/server/services";
import { noticesOf, unpack } from "@/lib/server/store/encoding";
import { infoOf } from "@/lib/server/store/snapshots";

export const GET = route<{ id: string }>("snapshot index", "read", async (_, { id }) => {
  const { store } = services();
  const row = await store.snapshots.find(id);
  const derived =
    row.summary_version < SUMMARY_VERSION && row.is_encrypted === 0 ? await rederive(services(), row) : null;
  // The link opens even if the store takes no writes. The upkeep tries again.
  if (derived)
    services()
      .writer.run("replaceDerived", row, derived)
      .catch(() => undefined);
  // The summaries are JSON already, and there may be thousands: they are passed on without being parsed.
  const head = JSON.stringify({
    ...infoOf(row),
    files: await store.snapshots.files(row),
    notices: noticesOf(row),
    gist: JSON.parse((derived?.columns ?? row).gist) as SnapshotSummary,
    pins: JSON.parse(row.pins ?? "[]") as Pin[],
    isEncrypted: row.is_encrypted === 1,
    comparison: row.partner_id && (row.is_right_side === 1 ? [row.partner_id, id] : [id, row.partner_id]),
    mayHoldSecrets: (derived?.columns ?? row).may_hold_secrets === 1,
  }).slice(0, -1);
  const summaries = unpack(derived?.summaries ?? (await store.snapshots.packedSummaries(row)));
  return answer(Buffer.concat([Buffer.from(`${head},"summaries":`), summaries, Buffer.from("}")]), JSON_TYPE);
});
