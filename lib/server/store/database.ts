import { existsSync, mkdirSync, statfsSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { sql } from "kysely";
import { Refusal } from "@/lib/model/refusal";
import { MIB } from "@/lib/util/units";
import type { ServerSettings } from "../settings";
import { errorCode, type Connector, type Db, type Dialect } from "./connector";
import { migrate } from "./migrations";
import { Reserve } from "./reserve";

export type StoreSettings = Pick<ServerSettings, "dataDir" | "databaseUrl" | "quotaBytes">;

/** For a statement or a lock. With the time to connect, a request gives up within 15 s. */
const WAIT_MS = 8000;
const MIGRATION_WAIT_MS = 10 * 60_000;
const CHECKPOINT_ATTEMPTS = 5;

const FULL = /SQLITE_FULL|ENOSPC|EDQUOT|^53100$/;
/** Where the index of its log cannot grow, SQLite reports an I/O error. */
const NO_ROOM = /SQLITE_(FULL|IOERR)/;
const CAUSES: [code: RegExp, cause: string][] = [
  [FULL, "The server's disk is full."],
  [/^SQLITE_(BUSY|LOCKED)/, "Another process has locked the server's database."],
  [/^SQLITE_READONLY|^25006$/, "The server's database is read-only."],
];

/** SQLite or PostgreSQL. It turns every fault into a refusal, and recovers when the store does. */
export class Database {
  readonly dialect: Dialect;
  private readonly file: string;
  private readonly reserve: Reserve;
  private connector: Promise<Connector> | undefined;

  constructor(readonly settings: StoreSettings) {
    this.dialect = settings.databaseUrl ? "postgres" : "sqlite";
    this.file = join(settings.dataDir, "inspectdeck.sqlite");
    this.reserve = new Reserve(join(settings.dataDir, "inspectdeck.reserve"));
  }

  /** Creates or upgrades the store. Errors come through as they are, for whoever starts the server. */
  async prepare(): Promise<void> {
    const isNew = this.dialect === "sqlite" && !existsSync(this.file);
    if (isNew) {
      mkdirSync(this.settings.dataDir, { recursive: true, mode: 0o700 });
      writeFileSync(this.file, "", { flag: "a" });
    }
    const connector = await this.connect(MIGRATION_WAIT_MS);
    try {
      // Deleting then gives space back to the disk. It takes effect only in a file that has no tables yet.
      if (isNew) await connector.lend((db) => sql`pragma auto_vacuum=full`.execute(db));
      await inTransaction(connector, (db) => migrate(db, this.dialect));
      if (this.dialect === "sqlite") await connector.lend((db) => sql`pragma journal_mode=wal`.execute(db));
    } finally {
      await connector.close();
    }
  }

  async read<Result>(work: (db: Db) => Promise<Result>): Promise<Result> {
    try {
      return await (await this.connected()).lend(work);
    } catch (error) {
      throw refusalFor(error, "Try again shortly.");
    }
  }

  /** Every write is a transaction, so that one that fails before its commit is known to have changed nothing. */
  async write<Result>(work: (db: Db) => Promise<Result>): Promise<Result> {
    let isCommitSent = false;
    try {
      return await inTransaction(await this.connected(), work, () => (isCommitSent = true));
    } catch (error) {
      throw refusalFor(
        error,
        isCommitSent && !FULL.test(errorCode(error))
          ? "It is not known whether the change was made. Check, or try again shortly."
          : "Nothing was changed; try again shortly.",
      );
    }
  }

  /** Even a deletion takes room in SQLite, so on a full disk it gets the reserve's. */
  async delete<Result>(work: (db: Db) => Promise<Result>): Promise<Result> {
    try {
      return await this.write(work);
    } catch (error) {
      if (this.dialect !== "sqlite" || !NO_ROOM.test(String((error as Error).cause))) throw error;
      await this.reserve.release();
      await this.eraseDeleted();
      return this.write(work);
    }
  }

  async keepRoomToDelete(bytes: number): Promise<void> {
    if (this.dialect === "sqlite") await this.reserve.cover(bytes);
  }

  /** Throws unless the store can be read and has room. */
  async checkReadable(): Promise<void> {
    await this.read(async (db) => {
      await db.selectFrom("migrations").select("version").execute();
      const disk = this.dialect === "sqlite" ? statfsSync(this.settings.dataDir) : undefined;
      if (disk && disk.bavail * disk.bsize < MIB) throw Object.assign(new Error("disk full"), { code: "ENOSPC" });
    });
  }

  async checkWritable(): Promise<void> {
    await this.write(async (db) => {
      await db.deleteFrom("write_probe").execute();
      await db
        .insertInto("write_probe")
        .values({ body: crypto.getRandomValues(Buffer.alloc(64 * 1024)) })
        .execute();
    });
  }

  /**
   * Deleted rows linger in SQLite's write-ahead log until it is emptied. A long reader, such as a backup, prevents that
   * and is not waited for: the next upkeep does it.
   */
  async eraseDeleted(): Promise<void> {
    for (let attempt = 1; this.dialect === "sqlite" && attempt <= CHECKPOINT_ATTEMPTS; attempt++) {
      const checkpoint = sql<{ busy: number }>`pragma wal_checkpoint(truncate)`;
      const result = await this.read((db) => checkpoint.execute(db)).catch(() => undefined);
      if (!result?.rows[0]?.busy) return;
      await sleep(10);
    }
  }

  async close(): Promise<void> {
    const { connector } = this;
    this.connector = undefined;
    await (await connector)?.close();
  }

  private connected(): Promise<Connector> {
    return (this.connector ??= this.connect(WAIT_MS));
  }

  private async connect(waitMs: number): Promise<Connector> {
    const { databaseUrl } = this.settings;
    return databaseUrl
      ? (await import("./postgres")).postgresConnector(databaseUrl, waitMs)
      : (await import("./sqlite")).sqliteConnector(this.file, waitMs);
  }
}

function inTransaction<Result>(
  connector: Connector,
  work: (db: Db) => Promise<Result>,
  onCommit?: () => void,
): Promise<Result> {
  return connector.lend(async (db) => {
    await sql.raw(connector.begin).execute(db);
    try {
      const result = await work(db);
      onCommit?.();
      await sql`commit`.execute(db);
      return result;
    } catch (error) {
      // On a full disk SQLite rolls back by itself, and the failure of a second rollback would hide that cause.
      await sql`rollback`.execute(db).catch(() => undefined);
      throw error;
    }
  });
}

function refusalFor(error: unknown, advice: string): unknown {
  const isBug = error instanceof TypeError && !("code" in error);
  if (error instanceof Refusal || isBug) return error;
  const code = errorCode(error);
  const cause = CAUSES.find(([pattern]) => pattern.test(code))?.[1] ?? "The server cannot use its database.";
  return Object.assign(new Refusal("unavailable", `${cause} ${advice}`), { cause: code });
}
