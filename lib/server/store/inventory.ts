import { groupBy } from "@/lib/util/group";
import { isoTime } from "./expiry";
import type { Store } from "./store";

export interface StoredLink {
  id: string;
  kind: "snapshot" | "encrypted" | "comparison" | "collection";
  title: string | null;
  createdAt: string;
  expiresAt: string | null;
  bytes: number;
  /** The collection that it is in. */
  collection: string | null;
}

/** Everything that is stored, for the operator, the newest first. A comparison stands once. */
export async function inventoryOf({ database }: Store): Promise<StoredLink[]> {
  const [snapshots, collections] = await database.read(
    async (db) =>
      [
        await db
          .selectFrom("snapshots")
          .select([
            "id",
            "title",
            "created_at",
            "expires_at",
            "stored_bytes",
            "collection_id",
            "is_encrypted",
            "partner_id",
            "is_right_side",
          ])
          .execute(),
        await db.selectFrom("collections").select(["id", "name", "created_at", "expires_at"]).execute(),
      ] as const,
  );
  const sizes = new Map(snapshots.map(({ id, stored_bytes }) => [id, stored_bytes]));
  const members = groupBy(snapshots, ({ collection_id }) => collection_id);
  const timesOf = (row: { created_at: number; expires_at: number | null }) => ({
    createdAt: new Date(row.created_at).toISOString(),
    expiresAt: isoTime(row.expires_at),
  });
  return [
    ...snapshots
      .filter(({ is_right_side }) => is_right_side === 0)
      .map((row): StoredLink => ({
        id: row.id,
        kind: row.is_encrypted ? "encrypted" : row.partner_id ? "comparison" : "snapshot",
        title: row.title,
        ...timesOf(row),
        bytes: row.stored_bytes + (sizes.get(row.partner_id ?? "") ?? 0),
        collection: row.collection_id,
      })),
    ...collections.map((row): StoredLink => ({
      id: row.id,
      kind: "collection",
      title: row.name,
      ...timesOf(row),
      bytes: members.get(row.id)?.reduce((sum, each) => sum + each.stored_bytes, 0) ?? 0,
      collection: null,
    })),
  ].sort((a, b) => b.createdAt.localeCompare(a.createdAt));
}

export async function totalsOf({ database }: Store): Promise<{ snapshots: number; bytes: number }> {
  const { count, bytes } = await database.read((db) =>
    db
      .selectFrom("snapshots")
      .select((eb) => [eb.fn.countAll().as("count"), eb.fn.sum("stored_bytes").as("bytes")])
      .executeTakeFirstOrThrow(),
  );
  return { snapshots: Number(count), bytes: Number(bytes ?? 0) };
}
