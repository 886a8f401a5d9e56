import { SUMMARY_VERSION } from "@/lib/analysis/summary";
import type { SnapshotInfo } from "@/lib/api/schemas";
import { ENVELOPE_VERSION, parseSource } from "@/lib/formats/envelope";
import { dumpOf } from "@/lib/formats/registry";
import type { Dump } from "@/lib/model/container";
import { stringify } from "@/lib/model/json";
import { Refusal, type Notice } from "@/lib/model/refusal";
import { hashToken, isId, matchesHash, newId, newToken } from "../tokens";
import type { Database, Db } from "./database";
import { derive, pack, unpack, type Derived } from "./encoding";
import type { SnapshotRow } from "./tables";

const ROWS_PER_INSERT = 200;

export interface NewSnapshot {
  dump: Dump;
  expiresAt: number | null;
  title?: string;
  note?: string;
  capturedAt?: number;
  collectionId?: string;
}

/** Unknown, expired and deleted links all answer this, so that nothing tells them apart. */
export const notFound = (): Refusal =>
  new Refusal(
    "not-found",
    "There is nothing at this link. It may have expired or been deleted, or part of it may be missing.",
  );
export const wrongToken = (): Refusal =>
  new Refusal("forbidden", "The token is wrong or missing. It was given once, when the link was made.");

export const isoTime = (ms: number | null): string | null => (ms === null ? null : new Date(ms).toISOString());
export const isLive = (row: { expires_at: number | null } | undefined, now: number): boolean =>
  row !== undefined && (row.expires_at === null || row.expires_at > now);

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

export const noticesOf = (row: SnapshotRow): Notice[] => JSON.parse(row.notices) as Notice[];

export class Snapshots {
  constructor(
    private readonly database: Database,
    private readonly now: () => number = Date.now,
  ) {}

  /** Resolves once the snapshot is durable. */
  async create({
    dump,
    expiresAt: wanted,
    title,
    note,
    capturedAt,
    collectionId,
  }: NewSnapshot): Promise<{ id: string; deleteToken: string; expiresAt: number | null }> {
    const [id, deleteToken, now] = [newId(), newToken(), this.now()];
    const described = { title: title || null, note: note || null, collection_id: collectionId ?? null };
    const sources = dump.sources.map((source, position) => ({ snapshot_id: id, position, body: pack(source) }));
    const derived = derive(dump, described);
    const bytes = sources.reduce(
      (sum, { body }) => sum + body.length,
      derived.summaries.length + derived.sightings.reduce((sum, { sighting }) => sum + sighting.length, 0),
    );

    return this.database.transaction(async (db) => {
      if ((await storedBytes(db)) + bytes > this.database.settings.quotaBytes) {
        throw new Refusal(
          "unavailable",
          "The server's storage quota is used up. Delete old links, or ask its operator to raise INSPECTDECK_QUOTA_MB.",
        );
      }
      const expiresAt = await withinCollection(db, described.collection_id, wanted);
      await db
        .insertInto("snapshots")
        .values({
          id,
          delete_token_hash: hashToken(deleteToken),
          captured_at: capturedAt ?? now,
          captured_at_given: capturedAt === undefined ? 0 : 1,
          created_at: now,
          expires_at: expiresAt,
          envelope_version: ENVELOPE_VERSION,
          stored_bytes: bytes,
          notices: stringify(dump.notices),
          ...described,
          ...derived.columns,
        })
        .execute();
      for (const rows of batches(sources)) await db.insertInto("sources").values(rows).execute();
      await insertDerived(db, id, described.collection_id, derived);
      return { id, deleteToken, expiresAt };
    });
  }

  async find(id: string): Promise<SnapshotRow> {
    const row = isId(id)
      ? await this.database.run((db) => db.selectFrom("snapshots").selectAll().where("id", "=", id).executeTakeFirst())
      : undefined;
    if (!row || !isLive(row, this.now())) throw notFound();
    if (row.envelope_version > ENVELOPE_VERSION)
      throw new Refusal("unavailable", "This link was made by a newer Inspectdeck than this server runs.");
    return row;
  }

  /** One source, as gzipped JSON. */
  async packedSource({ id }: SnapshotRow, position: number): Promise<Uint8Array> {
    const row = await this.database.run((db) =>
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
    const row = await this.database.run((db) =>
      db.selectFrom("summaries").select("body").where("snapshot_id", "=", id).executeTakeFirst(),
    );
    if (!row) throw notFound();
    return new Uint8Array(row.body);
  }

  /** Every source, as JSON. */
  async sources({ id }: SnapshotRow): Promise<Buffer[]> {
    const rows = await this.database.run((db) =>
      db.selectFrom("sources").select("body").where("snapshot_id", "=", id).orderBy("position").execute(),
    );
    if (rows.length === 0) throw notFound();
    return rows.map(({ body }) => unpack(body));
  }

  async dump(row: SnapshotRow): Promise<Dump> {
    const sources = (await this.sources(row)).map((json) => parseSource(json.toString()));
    return dumpOf(sources, noticesOf(row));
  }

  /** Works a snapshot's summaries out again, so that an old link gains from new rules. */
  async refresh(id: string): Promise<void> {
    const row = await this.find(id);
    let derived: Derived;
    try {
      derived = derive(await this.dump(row), row);
    } catch (error) {
      if (error instanceof Refusal && error.code === "unavailable") throw error;
      // The old summaries stay, so that one snapshot that today's rules fail on holds up no other.
      await this.database.run((db) =>
        db.updateTable("snapshots").set({ summary_version: SUMMARY_VERSION }).where("id", "=", id).execute(),
      );
      throw error;
    }
    await this.database.transaction(async (db) => {
      const { numUpdatedRows } = await db
        .updateTable("snapshots")
        .set(derived.columns)
        .where("id", "=", id)
        .where("summary_version", "<", SUMMARY_VERSION)
        .executeTakeFirst();
      if (Number(numUpdatedRows) === 0) return;
      await db.deleteFrom("summaries").where("snapshot_id", "=", id).execute();
      await db.deleteFrom("sightings").where("snapshot_id", "=", id).execute();
      await insertDerived(db, id, row.collection_id, derived);
    });
  }

  async staleIds(limit: number): Promise<string[]> {
    const rows = await this.database.run((db) =>
      db
        .selectFrom("snapshots")
        .select("id")
        .where("summary_version", "<", SUMMARY_VERSION)
        .where("envelope_version", "<=", ENVELOPE_VERSION)
        .limit(limit)
        .execute(),
    );
    return rows.map(({ id }) => id);
  }

  async setExpiry(id: string, token: string | null, wanted: number | null): Promise<number | null> {
    const { collection_id: collectionId } = await this.authorised(id, token);
    return this.database.transaction(async (db) => {
      const expiresAt = await withinCollection(db, collectionId, wanted);
      await db.updateTable("snapshots").set({ expires_at: expiresAt }).where("id", "=", id).execute();
      return expiresAt;
    });
  }

  async delete(id: string, token: string | null): Promise<void> {
    await this.authorised(id, token);
    await this.database.run((db) => db.deleteFrom("snapshots").where("id", "=", id).execute());
    await this.database.eraseDeleted();
  }

  /** Erases the snapshots and collections that have expired, and says how many that were. */
  async eraseExpired(): Promise<number> {
    let erased = 0;
    for (const table of ["snapshots", "collections"] as const) {
      const { numDeletedRows } = await this.database.run((db) =>
        db.deleteFrom(table).where("expires_at", "<=", this.now()).executeTakeFirst(),
      );
      erased += Number(numDeletedRows);
    }
    await this.database.eraseDeleted();
    return erased;
  }

  async isOverQuota(): Promise<boolean> {
    return (await this.database.run(storedBytes)) >= this.database.settings.quotaBytes * 0.999;
  }

  private async authorised(id: string, token: string | null): Promise<SnapshotRow> {
    const row = await this.find(id);
    if (matchesHash(token, row.delete_token_hash)) return row;
    // Whoever may delete a collection may delete what is in it.
    const { collection_id: collectionId } = row;
    const collection =
      collectionId &&
      (await this.database.run((db) =>
        db.selectFrom("collections").select("delete_token_hash").where("id", "=", collectionId).executeTakeFirst(),
      ));
    if (collection && matchesHash(token, collection.delete_token_hash)) return row;
    throw wrongToken();
  }
}

async function storedBytes(db: Db): Promise<number> {
  const { total } = await db
    .selectFrom("snapshots")
    .select((eb) => eb.fn.sum("stored_bytes").as("total"))
    .executeTakeFirstOrThrow();
  return Number(total ?? 0);
}

/** Nothing in a collection outlasts it. */
async function withinCollection(db: Db, collectionId: string | null, expiresAt: number | null): Promise<number | null> {
  if (collectionId === null) return expiresAt;
  const collection = await db
    .selectFrom("collections")
    .select("expires_at")
    .where("id", "=", collectionId)
    .executeTakeFirst();
  if (!collection) throw notFound();
  return collection.expires_at === null ? expiresAt : Math.min(collection.expires_at, expiresAt ?? Infinity);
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
