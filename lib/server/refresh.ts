import { Refusal } from "@/lib/model/refusal";
import { describeFault } from "./log";
import type { Services } from "./services";
import type { SnapshotRow } from "./store/tables";

/** Works a snapshot's summaries out again, so that an old link gains from new rules. */
export async function refresh({ store, jobs, writer, log }: Services, row: SnapshotRow): Promise<void> {
  const derived = await jobs.run("derive", await store.snapshots.stored(row)).catch((error: unknown) => {
    if (error instanceof Refusal && error.code === "unavailable") throw error;
    // The old summaries stay, so that one snapshot that today's rules fail on holds up no other.
    log.warn({ fault: describeFault(error) }, "a snapshot keeps its old summaries");
    return null;
  });
  await writer.run("replaceDerived", row, derived);
}
