import type { SnapshotSummary } from "@/lib/views/snapshot-summary";
import type { PageQuery } from "@/lib/api/queries";
import type { Collection } from "@/lib/api/schemas";
import type { Observation, Sighting } from "@/lib/history/observe";
import { sql } from "kysely";
import { setTimeout as sleep } from "node:timers/promises";
import { newToken } from "@/lib/util/random";
import { hashToken, isId, matchesHash, newId } from "../tokens";
import type { Db } from "./connector";
import type { Database } from "./database";
import { workloadColumn } from "./encoding";
import { isLive, isoTime, liveAt, lockCollection, type ExpiryTime } from "./expiry";
import { notFound, wrongToken } from "./refusals";
import { infoOf, type Snapshots } from "./snapshots";
import type { Tables } from "./tables";

const PAGE_SIZE = 50;
const MAX_OBSERVATIONS = 2000;
const MAX_WORKLOADS = 500;
const ERASE_WAIT_MS = 5000;

export class Collections {
  constructor(
    private readonly database: Database,
    private readonly snapshots: Snapshots,
    private readonly now: () => number = Date.now,
  ) {}

  async create(name: string, expiresAt: number | null): Promise<{ id: string; addToken: string; deleteToken: string }> {
    const [id, addToken, deleteToken] = [newId(), newToken(), newToken()];
    const row = {
      id,
      name,
      add_token_hash: hashToken(addToken),
      delete_token_hash: hashToken(deleteToken),
      created_at: this.now(),
      expires_at: expiresAt,
    };
    await this.database.write((db) => db.insertInto("collections").values(row).execute());
    return { id, addToken, deleteToken };
  }

  async find(id: string): Promise<Tables["collections"]> {
    const row = isId(id)
      ? await this.database.read((db) =>
          db.selectFrom("collections").selectAll().where("id", "=", id).executeTakeFirst(),
        )
      : undefined;
    if (!row || !isLive(row, this.now())) throw notFound();
    return row;
  }

  async authorise(id: string, token: string | null, action: "add" | "delete"): Promise<void> {
    if (!matchesHash(token, (await this.find(id))[`${action}_token_hash`])) throw wrongToken();
  }

  async page(id: string, { q, page, order }: PageQuery): Promise<Collection> {
    const { name, expires_at } = await this.find(id);
    const direction = order === "newest" ? "desc" : "asc";
    return this.database.read(async (db) => {
      let matching = db.selectFrom("snapshots").where("collection_id", "=", id).where(liveAt(this.now()));
      for (const word of q.toLowerCase().split(/\s+/).filter(Boolean)) {
        matching = matching.where(sql<boolean>`search_text like ${`%${word.replace(/[!%_]/g, "!$&")}%`} escape '!'`);
      }
      const { total } = await matching.select((eb) => eb.fn.countAll<number>().as("total")).executeTakeFirstOrThrow();
      const rows = await matching
        .select(["id", "title", "note", "captured_at", "captured_at_given", "expires_at", "gist"])
        .orderBy("captured_at", direction)
        .orderBy("created_at", direction)
        .orderBy("id")
        .limit(PAGE_SIZE)
        .offset((page - 1) * PAGE_SIZE)
        .execute();
      const snapshots = rows.map((row) => ({ ...infoOf(row), gist: JSON.parse(row.gist) as SnapshotSummary }));
      return { id, name, expiresAt: isoTime(expires_at), total, pageSize: PAGE_SIZE, snapshots };
    });
  }

  async workloads(id: string): Promise<{ workload: string; snapshots: number }[]> {
    await this.find(id);
    return this.database.read((db) =>
      db
        .selectFrom("sightings")
        .select((eb) => ["workload", eb.fn.count<number>("snapshot_id").distinct().as("snapshots")])
        .where("collection_id", "=", id)
        .groupBy("workload")
        .orderBy("snapshots", "desc")
        .orderBy("workload")
        .limit(MAX_WORKLOADS)
        .execute(),
    );
  }

  /** The latest sightings of a workload, newest first. */
  async observations(id: string, workload: string): Promise<Observation[]> {
    await this.find(id);
    const rows = await this.database.read((db) =>
      db
        .selectFrom("sightings")
        .innerJoin("snapshots", "snapshots.id", "sightings.snapshot_id")
        .select(["snapshot_id", "sighting", "captured_at", "captured_at_given"])
        .where("sightings.collection_id", "=", id)
        .where("workload", "=", workloadColumn(workload))
        .where(liveAt(this.now()))
        .orderBy("captured_at", "desc")
        .orderBy("created_at", "desc")
        .limit(MAX_OBSERVATIONS)
        .execute(),
    );
    return rows.map((row) => ({
      ...(JSON.parse(row.sighting) as Sighting),
      snapshot: row.snapshot_id,
      capturedAt: new Date(row.captured_at).toISOString(),
      capturedAtGiven: row.captured_at_given === 1,
    }));
  }

  /** Its snapshots end with it, or at the time that their makers chose if that is sooner. */
  async setExpiry(id: string, token: string | null, expiresAt: ExpiryTime): Promise<void> {
    await this.authorise(id, token, "delete");
    await this.database.write((db) => this.expireAt(db, id, expiresAt));
  }

  private async expireAt(db: Db, id: string, expiresAt: ExpiryTime): Promise<void> {
    const sooner = sql<number>`case when chosen_expiry < ${expiresAt} then chosen_expiry else ${expiresAt} end`;
    const now = this.now();
    await lockCollection(db, id, now);
    await db.updateTable("collections").set({ expires_at: expiresAt }).where("id", "=", id).execute();
    await db
      .updateTable("snapshots")
      .set({ expires_at: expiresAt === null ? sql.ref("chosen_expiry") : sooner })
      .where("collection_id", "=", id)
      .where(liveAt(now))
      .execute();
  }

  async delete(id: string, token: string | null): Promise<void> {
    await this.authorise(id, token, "delete");
    await this.erase(id);
  }

  /** Without asking for a token. It may be too large to erase in one statement, so it expires first. What is not erased now, the next upkeep erases. */
  async erase(id: string): Promise<void> {
    await this.database.delete((db) => this.expireAt(db, id, 0));
    await Promise.race([this.snapshots.eraseExpired().catch(() => 0), sleep(ERASE_WAIT_MS, 0, { ref: false })]);
  }
}
