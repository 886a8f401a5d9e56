import { setImmediate } from "node:timers/promises";
import { sql } from "kysely";
import { SUMMARY_VERSION } from "@/lib/views/summary";
import { idsFor } from "@/lib/api/link-ids";
import type { SnapshotInfo } from "@/lib/api/schemas";
import { Refusal } from "@/lib/model/refusal";
import type { FileUse } from "@/lib/model/snapshot";
import { ENVELOPE_VERSION } from "@/lib/snapshot/upgrades";
import { newToken } from "@/lib/util/random";
import { hashToken, isId, matchesHash } from "../tokens";
import type { Db } from "./connector";
import type { Database } from "./database";
import { unpack, type Derived, type Packed, type Stored } from "./encoding";
import { earlier, isLive, isoTime, liveAt, lockCollection, type ExpiryTime } from "./expiry";
import { notFound, wrongToken } from "./refusals";
import type { SnapshotRow } from "./tables";

const ROWS_PER_INSERT = 200;
/** In SQLite one at a time, which is what its reserve is for. */
const ERASED_AT_ONCE = 20;

export interface NewSnapshot extends Packed {
  expiresAt: ExpiryTime;
  /** Nobody chose `expiresAt`. If the collection ends sooner, the snapshot lasts as long as that, also when it is extended. */
  isDefaultExpiry?: boolean;
}

export function infoOf(
  row: Pick<SnapshotRow, "id" | "title" | "note" | "captured_at" | "captured_at_given" | "expires_at">,
): SnapshotInfo {
  const { id, title, note } = row;
  return {
    id,
    title,
    note,
    capturedAt: new Date(row.captured_at).toISOString(),
    capturedAtGiven: row.captured_at_given === 1,
    expiresAt: isoTime(row.expires_at),
  };
}

export class Snapshots {
  constructor(
    private readonly database: Database,
    private readonly now: () => number = Date.now,
  ) {}

  /** Resolves once the snapshot is durable. With `partner`, the two are a comparison, and have one token. */
  async create(
    snapshot: NewSnapshot,
    partner?: NewSnapshot,
    deleteToken = newToken(),
  ): Promise<{ id: string; partnerId?: string; deleteToken: string; expiresAt: ExpiryTime }> {
    const [id, otherId] = idsFor(deleteToken);
    const partnerId = partner && otherId;
    const bytes = snapshot.columns.stored_bytes + (partner?.columns.stored_bytes ?? 0);
    return this.database.write(async (db) => {
      if (await db.selectFrom("snapshots").select("id").where("id", "=", id).executeTakeFirst())
        throw new Refusal("bad-request", "That delete token belongs to another link. Send a new random one, or none.");
      if ((await storedBytes(db)) + bytes > this.database.settings.quotaBytes) {
        throw new Refusal(
          "unavailable",
          "The server's storage quota is used up. Delete old links, or ask its operator to raise INSPECTDECK_QUOTA_MB.",
        );
      }
      await this.database.keepRoomToDelete(bytes);
      const expiresAt = await this.withinCollection(db, snapshot.columns.collection_id, snapshot.expiresAt);
      const shared = { delete_token_hash: hashToken(deleteToken), expires_at: expiresAt, created_at: this.now() };
      await insert(db, snapshot, { ...shared, id, partner_id: partnerId ?? null, is_right_side: 0 });
      if (partner && partnerId)
        await insert(db, partner, { ...shared, id: partnerId, partner_id: id, is_right_side: 1 });
      return { id, partnerId, deleteToken, expiresAt };
    });
  }

  async find(id: string): Promise<SnapshotRow> {
    const row = isId(id)
      ? await this.database.read((db) => db.selectFrom("snapshots").selectAll().where("id", "=", id).executeTakeFirst())
      : undefined;
    if (!row || !isLive(row, this.now())) throw notFound();
    if (row.envelope_version > ENVELOPE_VERSION)
      throw new Refusal("unavailable", "This link was made by a newer Inspectdeck than this server runs.");
    return row;
  }

  /** One source, as gzipped JSON. */
  async packedSource({ id }: SnapshotRow, position: number): Promise<Uint8Array> {
    const row = await this.database.read((db) =>
      db
        .selectFrom("sources")
        .select("body")
        .where("snapshot_id", "=", id)
        .where("position", "=", position)
        .executeTakeFirst(),
    );
    if (!row) throw notFound();
    return new Uint8Array(row.body);
  }

  /** The summaries, as gzipped JSON. */
  async packedSummaries({ id }: SnapshotRow): Promise<Uint8Array> {
    const row = await this.database.read((db) =>
      db.selectFrom("summaries").select("body").where("snapshot_id", "=", id).executeTakeFirst(),
    );
    if (!row) throw notFound();
    return new Uint8Array(row.body);
  }

  async stored(row: SnapshotRow): Promise<Stored> {
    const rows = await this.database.read((db) =>
      db.selectFrom("sources").select("body").where("snapshot_id", "=", row.id).orderBy("position").execute(),
    );
    if (rows.length === 0) throw notFound();
    return { row, sources: rows.map(({ body }) => new Uint8Array(body)), files: await this.files(row) };
  }

  async files({ id }: SnapshotRow): Promise<FileUse[]> {
    const row = await this.database.read((db) =>
      db.selectFrom("file_lists").select("body").where("snapshot_id", "=", id).executeTakeFirst(),
    );
    return row ? (JSON.parse(unpack(row.body).toString()) as FileUse[]) : [];
  }

  /** Brings a snapshot up to today's summary version. With null it keeps the summaries that it has. */
  async replaceDerived({ id, collection_id: collectionId }: SnapshotRow, derived: Derived | null): Promise<void> {
    await this.database.write(async (db) => {
      const { numUpdatedRows } = await db
        .updateTable("snapshots")
        .set(derived?.columns ?? { summary_version: SUMMARY_VERSION })
        .where("id", "=", id)
        .where("summary_version", "<", SUMMARY_VERSION)
        .executeTakeFirst();
      if (!derived || Number(numUpdatedRows) === 0) return;
      await db.deleteFrom("summaries").where("snapshot_id", "=", id).execute();
      await db.deleteFrom("sightings").where("snapshot_id", "=", id).execute();
      await insertDerived(db, id, collectionId, derived);
    });
  }

  stale(limit: number, collectionId?: string): Promise<SnapshotRow[]> {
    return this.database.read((db) =>
      db
        .selectFrom("snapshots")
        .selectAll()
        .where("summary_version", "<", SUMMARY_VERSION)
        .where("envelope_version", "<=", ENVELOPE_VERSION)
        .where("is_encrypted", "=", 0)
        .$if(collectionId !== undefined, (query) => query.where("collection_id", "=", collectionId ?? ""))
        .limit(limit)
        .execute(),
    );
  }

  async setExpiry(id: string, token: string | null, chosen: ExpiryTime): Promise<ExpiryTime> {
    const row = await this.authorised(id, token);
    return this.database.write(async (db) => {
      const expiresAt = await this.withinCollection(db, row.collection_id, chosen);
      const { numUpdatedRows } = await db
        .updateTable("snapshots")
        .set({ expires_at: expiresAt, chosen_expiry: chosen })
        .where("id", "in", idsOf(row))
        .where(liveAt(this.now()))
        .executeTakeFirst();
      if (Number(numUpdatedRows) === 0) throw notFound();
      return expiresAt;
    });
  }

  async delete(id: string, token: string | null): Promise<void> {
    await this.erase(await this.authorised(id, token));
  }

  /** Without asking for a token. */
  async erase(row: Pick<SnapshotRow, "id" | "partner_id">): Promise<void> {
    await this.database.delete((db) => db.deleteFrom("snapshots").where("id", "in", idsOf(row)).execute());
    await this.afterDeleting();
  }

  /** Erases the snapshots and collections that have expired, a few at a time, and says how many that were. */
  async eraseExpired(): Promise<number> {
    const now = this.now();
    let erased = 0;
    for (const table of ["snapshots", "collections"] as const) {
      for (;;) {
        const rows = await this.database.read((db) =>
          db
            .selectFrom(table)
            .select("id")
            .where("expires_at", "<=", now)
            .limit(this.database.dialect === "sqlite" ? 1 : ERASED_AT_ONCE)
            .execute(),
        );
        if (rows.length === 0) break;
        const ids = rows.map(({ id }) => id);
        await this.database.delete((db) =>
          db.deleteFrom(table).where("id", "in", ids).where("expires_at", "<=", now).execute(),
        );
        erased += ids.length;
        // Lets other writes in between.
        await setImmediate();
      }
    }
    await this.afterDeleting();
    return erased;
  }

  async isOverQuota(): Promise<boolean> {
    return (await this.database.read(storedBytes)) >= this.database.settings.quotaBytes * 0.999;
  }

  private async afterDeleting(): Promise<void> {
    await this.database.eraseDeleted();
    if (this.database.dialect !== "sqlite") return;
    const { largest } = await this.database.read((db) =>
      db
        .selectFrom("snapshots")
        .select((eb) => eb.fn.max(sql<number>`stored_bytes * (1 + (partner_id is not null))`).as("largest"))
        .executeTakeFirstOrThrow(),
    );
    // If the disk is still too full, the next upkeep tries again.
    await this.database.keepRoomToDelete(Number(largest ?? 0)).catch(() => undefined);
  }

  /** Nothing in a collection outlasts it. */
  private async withinCollection(db: Db, collectionId: string | null, chosen: ExpiryTime): Promise<ExpiryTime> {
    return collectionId === null ? chosen : earlier(chosen, await lockCollection(db, collectionId, this.now()));
  }

  private async authorised(id: string, token: string | null): Promise<SnapshotRow> {
    const row = await this.find(id);
    if (matchesHash(token, row.delete_token_hash)) return row;
    // Whoever may delete a collection may delete what is in it.
    const { collection_id: collectionId } = row;
    const collection =
      collectionId &&
      (await this.database.read((db) =>
        db.selectFrom("collections").select("delete_token_hash").where("id", "=", collectionId).executeTakeFirst(),
      ));
    if (collection && matchesHash(token, collection.delete_token_hash)) return row;
    throw wrongToken();
  }
}

async function insert(
  db: Db,
  { columns, sources, files, derived, expiresAt: chosen, isDefaultExpiry, capturedAt }: NewSnapshot,
  own: Pick<SnapshotRow, "id" | "delete_token_hash" | "expires_at" | "created_at" | "partner_id" | "is_right_side">,
): Promise<void> {
  await db
    .insertInto("snapshots")
    .values({
      ...own,
      captured_at: capturedAt ?? own.created_at,
      captured_at_given: capturedAt === undefined ? 0 : 1,
      envelope_version: ENVELOPE_VERSION,
      chosen_expiry: isDefaultExpiry && own.expires_at !== chosen ? null : chosen,
      ...columns,
      ...derived.columns,
    })
    .execute();
  for (const rows of batches(sources.map((body, position) => ({ snapshot_id: own.id, position, body }))))
    await db.insertInto("sources").values(rows).execute();
  await db.insertInto("file_lists").values({ snapshot_id: own.id, body: files }).execute();
  await insertDerived(db, own.id, columns.collection_id, derived);
}

const idsOf = ({ id, partner_id }: Pick<SnapshotRow, "id" | "partner_id">): string[] =>
  partner_id ? [id, partner_id] : [id];

async function storedBytes(db: Db): Promise<number> {
  const { total } = await db
    .selectFrom("snapshots")
    .select((eb) => eb.fn.sum("stored_bytes").as("total"))
    .executeTakeFirstOrThrow();
  return Number(total ?? 0);
}

async function insertDerived(
  db: Db,
  id: string,
  collectionId: string | null,
  { summaries, sightings }: Derived,
): Promise<void> {
  await db.insertInto("summaries").values({ snapshot_id: id, body: summaries }).execute();
  for (const rows of batches(sightings)) {
    await db
      .insertInto("sightings")
      .values(rows.map((row) => ({ ...row, snapshot_id: id, collection_id: collectionId ?? "" })))
      .execute();
  }
}

function* batches<Row>(rows: Row[]): Generator<Row[]> {
  for (let start = 0; start < rows.length; start += ROWS_PER_INSERT) yield rows.slice(start, start + ROWS_PER_INSERT);
}

/** The server can do nothing with ciphertext but hand it out. */
export function readable(row: SnapshotRow): SnapshotRow {
  if (row.is_encrypted === 1)
    throw new Refusal("bad-request", "This link is encrypted. Only a browser that has its key can read it.");
  return row;
}
