import { mkdirSync, statfsSync, statSync } from "node:fs";
import { join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { Kysely, PostgresDialect, sql } from "kysely";
import { Refusal } from "@/lib/model/refusal";
import { MIB } from "@/lib/model/units";
import type { ServerSettings } from "../settings";
import { migrate, type Dialect } from "./migrations";
import type { Tables } from "./tables";

export type Db = Kysely<Tables>;
export type StoreSettings = Pick<ServerSettings, "dataDir" | "databaseUrl" | "quotaBytes">;

const FULL = /SQLITE_FULL|ENOSPC|^53100$/;

/** The connection to SQLite or PostgreSQL. It turns every fault into a refusal, and recovers when the store does. */
export class Database {
  readonly dialect: Dialect;
  private readonly file: string;
  private connection: { db: Promise<Db>; inode: number } | undefined;

  constructor(readonly settings: StoreSettings) {
    this.dialect = settings.databaseUrl ? "postgres" : "sqlite";
    this.file = join(settings.dataDir, "inspectdeck.sqlite");
  }

  /** Creates or upgrades the store. Errors come through as they are, for whoever starts the server. */
  async prepare(): Promise<void> {
    if (this.dialect === "sqlite") mkdirSync(this.settings.dataDir, { recursive: true, mode: 0o700 });
    const db = await this.open();
    try {
      await migrate(db, this.dialect);
      if (this.dialect === "sqlite") await switchToWriteAheadLog(db);
    } finally {
      await db.destroy();
    }
  }

  async run<Result>(work: (db: Db) => Promise<Result>): Promise<Result> {
    try {
      return await work(await this.connect());
    } catch (error) {
      const isBug = error instanceof TypeError && !("code" in error);
      if (error instanceof Refusal || isBug) throw error;
      const code = String((error as { code?: unknown } | undefined)?.code ?? "unknown");
      const cause = FULL.test(code) ? "The server's disk is full" : "The server cannot use its database";
      throw Object.assign(new Refusal("unavailable", `${cause}. Nothing was changed; try again shortly.`), {
        cause: code,
      });
    }
  }

  /** On a full disk SQLite rolls back by itself, and the failure of a second rollback would hide that cause. */
  transaction<Result>(work: (db: Db) => Promise<Result>): Promise<Result> {
    return this.run((db) =>
      db.connection().execute(async (connection) => {
        await sql.raw(this.dialect === "sqlite" ? "begin immediate" : "begin").execute(connection);
        try {
          const result = await work(connection);
          await sql`commit`.execute(connection);
          return result;
        } catch (error) {
          await sql`rollback`.execute(connection).catch(() => undefined);
          throw error;
        }
      }),
    );
  }

  /** Throws unless the store can be read and has room. With `write`, unless it also takes a write. */
  async check({ write }: { write: boolean }): Promise<void> {
    await this.run(async (db) => {
      await db.selectFrom("migrations").select("version").execute();
      const disk = this.dialect === "sqlite" ? statfsSync(this.settings.dataDir) : undefined;
      if (disk && disk.bavail * disk.bsize < MIB) throw Object.assign(new Error("disk full"), { code: "ENOSPC" });
    });
    if (!write) return;
    await this.transaction(async (db) => {
      await db.deleteFrom("write_probe").execute();
      await db
        .insertInto("write_probe")
        .values({ body: crypto.getRandomValues(Buffer.alloc(64 * 1024)) })
        .execute();
    });
  }

  /** Deleted rows linger in SQLite's write-ahead log until it is emptied. If that fails now, the next upkeep does it. */
  async eraseDeleted(): Promise<void> {
    if (this.dialect === "sqlite")
      await this.run((db) => sql`pragma wal_checkpoint(truncate)`.execute(db)).catch(() => undefined);
  }

  async close(): Promise<void> {
    const { connection } = this;
    this.connection = undefined;
    await connection?.db.then((db) => db.destroy()).catch(() => undefined);
  }

  private connect(): Promise<Db> {
    // Writes to a file that was removed or replaced would be acknowledged and then lost.
    const inode = this.dialect === "sqlite" ? statSync(this.file).ino : 0;
    if (this.connection?.inode !== inode) {
      void this.close();
      const db = this.open();
      db.catch(() => (this.connection = undefined));
      this.connection = { db, inode };
    }
    return this.connection.db;
  }

  private async open(): Promise<Db> {
    if (this.dialect === "sqlite") return new Kysely({ dialect: (await import("./sqlite")).sqliteDialect(this.file) });
    const { default: pg } = await import("pg");
    pg.types.setTypeParser(pg.types.builtins.INT8, Number);
    const pool = new pg.Pool({
      connectionString: this.settings.databaseUrl,
      max: 5,
      connectionTimeoutMillis: 5000,
      query_timeout: 60_000,
    });
    // A connection that is lost would otherwise end the process. The next query reports it.
    pool.on("error", () => undefined).on("connect", (client) => client.on("error", () => undefined));
    return new Kysely({ dialect: new PostgresDialect({ pool }) });
  }
}

/** SQLite does not wait for its turn to change this mode, so a second server that is starting has to try again. */
async function switchToWriteAheadLog(db: Db): Promise<void> {
  for (let attempt = 1; ; attempt++) {
    try {
      return void (await sql`pragma journal_mode=wal`.execute(db));
    } catch (error) {
      if (attempt === 50) throw error;
      await setTimeout(20 + Math.random() * 80);
    }
  }
}
