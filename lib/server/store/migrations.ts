import { sql } from "kysely";
import type { Db, Dialect } from "./connector";

type Migration = (db: Db, blob: "blob" | "bytea") => Promise<void>;

/** Only ever append. A released migration has run on people's databases. */
const MIGRATIONS: Migration[] = [
  async ({ schema }, blob) => {
    await schema
      .createTable("collections")
      .addColumn("id", "text", (column) => column.primaryKey())
      .addColumn("name", "text", (column) => column.notNull())
      .addColumn("add_token_hash", "text", (column) => column.notNull())
      .addColumn("delete_token_hash", "text", (column) => column.notNull())
      .addColumn("created_at", "bigint", (column) => column.notNull())
      .addColumn("expires_at", "bigint")
      .execute();
    await schema
      .createTable("snapshots")
      .addColumn("id", "text", (column) => column.primaryKey())
      .addColumn("delete_token_hash", "text", (column) => column.notNull())
      .addColumn("collection_id", "text", (column) => column.references("collections.id").onDelete("cascade"))
      .addColumn("captured_at", "bigint", (column) => column.notNull())
      .addColumn("captured_at_given", "integer", (column) => column.notNull())
      .addColumn("created_at", "bigint", (column) => column.notNull())
      .addColumn("expires_at", "bigint")
      .addColumn("envelope_version", "integer", (column) => column.notNull())
      .addColumn("summary_version", "integer", (column) => column.notNull())
      .addColumn("stored_bytes", "bigint", (column) => column.notNull())
      .addColumn("title", "text")
      .addColumn("note", "text")
      .addColumn("notices", "text", (column) => column.notNull())
      .addColumn("gist", "text", (column) => column.notNull())
      .addColumn("search_text", "text", (column) => column.notNull())
      .execute();
    const ofSnapshot = (name: string) =>
      schema
        .createTable(name)
        .addColumn("snapshot_id", "text", (column) => column.notNull().references("snapshots.id").onDelete("cascade"));
    await ofSnapshot("sources")
      .addColumn("position", "integer", (column) => column.notNull())
      .addColumn("body", blob, (column) => column.notNull())
      .addPrimaryKeyConstraint("sources_key", ["snapshot_id", "position"])
      .execute();
    await ofSnapshot("summaries")
      .addColumn("body", blob, (column) => column.notNull())
      .addPrimaryKeyConstraint("summaries_key", ["snapshot_id"])
      .execute();
    await ofSnapshot("sightings")
      .addColumn("collection_id", "text", (column) => column.notNull())
      .addColumn("workload", "text", (column) => column.notNull())
      .addColumn("sighting", "text", (column) => column.notNull())
      .execute();
    await schema.createTable("write_probe").addColumn("body", blob).execute();
    await schema.createIndex("snapshots_by_expiry").on("snapshots").columns(["expires_at", "stored_bytes"]).execute();
    await schema
      .createIndex("snapshots_by_collection")
      .on("snapshots")
      .columns(["collection_id", "captured_at", "expires_at"])
      .execute();
    await schema.createIndex("snapshots_by_summary_version").on("snapshots").column("summary_version").execute();
    await schema.createIndex("sightings_by_workload").on("sightings").columns(["collection_id", "workload"]).execute();
    await schema.createIndex("sightings_by_snapshot").on("sightings").column("snapshot_id").execute();
  },
  async (db, blob) => {
    await db.schema.alterTable("snapshots").addColumn("chosen_expiry", "bigint").execute();
    await db.schema
      .alterTable("snapshots")
      .addColumn("may_hold_secrets", "integer", (column) => column.notNull().defaultTo(1))
      .execute();
    await db.schema.alterTable("snapshots").addColumn("pins", "text").execute();
    await db.schema.alterTable("snapshots").addColumn("partner_id", "text").execute();
    for (const flag of ["is_encrypted", "is_right_side"])
      await db.schema
        .alterTable("snapshots")
        .addColumn(flag, "integer", (column) => column.notNull().defaultTo(0))
        .execute();
    await db.schema
      .createTable("file_lists")
      .addColumn("snapshot_id", "text", (column) => column.primaryKey().references("snapshots.id").onDelete("cascade"))
      .addColumn("body", blob, (column) => column.notNull())
      .execute();
    // One that ends with its collection was to last as long as that.
    await sql`update snapshots set chosen_expiry = expires_at where not exists (
      select 1 from collections where collections.id = collection_id and collections.expires_at = snapshots.expires_at
    )`.execute(db);
  },
];

export const STORE_VERSION = MIGRATIONS.length;

export class NewerStoreError extends Error {
  constructor(version: number) {
    super(
      `The database is at version ${version}, and this Inspectdeck knows only up to ${STORE_VERSION}. Upgrade Inspectdeck. The database was not changed.`,
    );
  }
}

/** Runs in a transaction, under a lock that the database holds, so that servers that start at once take turns. */
export async function migrate(db: Db, dialect: Dialect): Promise<void> {
  if (dialect === "postgres") await sql`select pg_advisory_xact_lock(hashtext('inspectdeck migrations'))`.execute(db);
  await db.schema
    .createTable("migrations")
    .ifNotExists()
    .addColumn("version", "integer", (column) => column.primaryKey())
    .execute();
  const latest = await db
    .selectFrom("migrations")
    .select("version")
    .orderBy("version", "desc")
    .limit(1)
    .executeTakeFirst();
  const current = latest?.version ?? 0;
  if (current > STORE_VERSION) throw new NewerStoreError(current);
  for (const [i, migration] of MIGRATIONS.slice(current).entries()) {
    await migration(db, dialect === "sqlite" ? "blob" : "bytea");
    await db
      .insertInto("migrations")
      .values({ version: current + i + 1 })
      .execute();
  }
}
