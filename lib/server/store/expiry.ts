import type { ExpressionBuilder } from "kysely";
import type { Db } from "./connector";
import { notFound } from "./refusals";
import type { Tables } from "./tables";

/** Milliseconds, or null for never. */
export type ExpiryTime = number | null;

export const isoTime = (time: ExpiryTime): string | null => (time === null ? null : new Date(time).toISOString());
export const isLive = ({ expires_at }: { expires_at: ExpiryTime }, now: number): boolean =>
  expires_at === null || expires_at > now;
export const liveAt = (now: number) => (eb: ExpressionBuilder<Tables, "snapshots">) =>
  eb.or([eb("expires_at", "is", null), eb("expires_at", ">", now)]);
export const earlier = (a: ExpiryTime, b: ExpiryTime): ExpiryTime =>
  a === null || b === null ? (a ?? b) : Math.min(a, b);

/**
 * A collection's expiry, which cannot change until the transaction ends. Every write to a collection or to a snapshot's
 * expiry in it takes this lock first. The update changes nothing: it is the one way to lock a row in both databases.
 */
export async function lockCollection(db: Db, id: string, now: number): Promise<ExpiryTime> {
  const row = await db
    .updateTable("collections")
    .set((eb) => ({ created_at: eb.ref("created_at") }))
    .where("id", "=", id)
    .returning("expires_at")
    .executeTakeFirst();
  if (!row || !isLive(row, now)) throw notFound();
  return row.expires_at;
}
