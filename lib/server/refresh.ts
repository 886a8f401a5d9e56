import { Refusal } from "@/lib/model/refusal";
import { describeFault } from "./log";
import type { Services } from "./services";
import type { Derived } from "./store/encoding";
import type { SnapshotRow } from "./store/tables";

const BATCH = 200;

/** Works a snapshot's index out again, so that an old link gains from new rules. Null if today's rules fail on it. */
export async function rederive({ store, jobs, log }: Services, row: SnapshotRow): Promise<Derived | null> {
  return jobs.run("derive", await store.snapshots.stored(row)).catch((error: unknown) => {
    if (error instanceof Refusal && error.code === "unavailable") throw error;
    log.warn({ fault: describeFault(error) }, "a snapshot keeps its old summaries");
    return null;
  });
}

/** Brings a batch of old snapshots up to date, and says whether there may be more. */
export async function refreshStale(services: Services, collectionId?: string): Promise<boolean> {
  const rows = await services.store.snapshots.stale(BATCH, collectionId);
  for (const row of rows) {
    try {
      await services.writer.run("replaceDerived", row, await rederive(services, row));
    } catch (error) {
      const wasDeleted = error instanceof Refusal && error.code === "not-found";
      if (!wasDeleted) throw error;
    }
  }
  return rows.length === BATCH;
}

/** A history joins only snapshots that were indexed by the same rules. If the store takes no writes, it is shown as it is. */
export async function refreshCollection(services: Services, id: string): Promise<void> {
  await services.store.collections.find(id);
  await refreshStale(services, id).catch((error: unknown) => {
    if (!(error instanceof Refusal)) throw error;
  });
}
