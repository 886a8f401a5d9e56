import { sql, type ExpressionBuilder } from "kysely";
import type { Gist } from "@/lib/analysis/gist";
import type { Collection, PageQuery } from "@/lib/api/schemas";
import type { Observation, Sighting } from "@/lib/history/observe";
import { hashToken, isId, matchesHash, newId, newToken } from "../tokens";
import type { Database } from "./database";
import { workloadColumn } from "./encoding";
import { infoOf, isLive, isoTime, notFound, wrongToken } from "./snapshots";
import type { Tables } from "./tables";

const PAGE_SIZE = 50;
const MAX_OBSERVATIONS = 2000;
const MAX_WORKLOADS = 500;
const NEVER = Number.MAX_SAFE_INTEGER;

export class Collections {
  constructor(
    private readonly database: Database,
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
    await this.database.run((db) => db.insertInto("collections").values(row).execute());
    return { id, addToken, deleteToken };
  }

  async find(id: string): Promise<Tables["collections"]> {
    const row = isId(id)
      ? await this.database.run((db) =>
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
    return this.database.run(async (db) => {
      let matching = db.selectFrom("snapshots").where("collection_id", "=", id).where(this.isLive);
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
      const snapshots = rows.map((row) => ({ ...infoOf(row), gist: JSON.parse(row.gist) as Gist }));
      return { id, name, expiresAt: isoTime(expires_at), total, pageSize: PAGE_SIZE, snapshots };
    });
  }

  async workloads(id: string): Promise<{ workload: string; snapshots: number }[]> {
    await this.find(id);
    return this.database.run((db) =>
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
    const rows = await this.database.run((db) =>
      db
        .selectFrom("sightings")
        .innerJoin("snapshots", "snapshots.id", "sightings.snapshot_id")
        .select(["snapshot_id", "sighting", "captured_at", "captured_at_given"])
        .where("sightings.collection_id", "=", id)
        .where("workload", "=", workloadColumn(workload))
        .where(this.isLive)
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

  /** Snapshots that were to last as long as the collection still do. One with a shorter life of its own keeps it. */
  async setExpiry(id: string, token: string | null, expiresAt: number | null): Promise<void> {
    await this.authorise(id, token, "delete");
    const earliest = Math.min((await this.find(id)).expires_at ?? NEVER, expiresAt ?? NEVER);
    await this.database.transaction(async (db) => {
      await db.updateTable("collections").set({ expires_at: expiresAt }).where("id", "=", id).execute();
      await db
        .updateTable("snapshots")
        .set({ expires_at: expiresAt })
        .where("collection_id", "=", id)
        .where((eb) => eb.or([eb("expires_at", "is", null), eb("expires_at", ">=", earliest)]))
        .execute();
    });
  }

  async delete(id: string, token: string | null): Promise<void> {
    await this.authorise(id, token, "delete");
    await this.database.run((db) => db.deleteFrom("collections").where("id", "=", id).execute());
    await this.database.eraseDeleted();
  }

  private readonly isLive = (eb: ExpressionBuilder<Tables, "snapshots">) =>
    eb.or([eb("expires_at", "is", null), eb("expires_at", ">", this.now())]);
}
