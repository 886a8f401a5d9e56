import { statSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { Kysely, SqliteDialect, type SqliteStatement } from "kysely";
import Libsql from "libsql";
import { errorCode, type Connector, type Db } from "./connector";

const MAX_CACHED_STATEMENTS = 100;
const LOCKED = /^SQLITE_(BUSY|LOCKED|PROTOCOL)/;

/** `waitMs` is how long to wait for another process's lock. SQLite's own waiting would block the whole thread. */
export function sqliteConnector(file: string, waitMs: number): Connector {
  let connection: Connection | undefined;
  let turn: Promise<unknown> = Promise.resolve();

  const close = (): void => {
    connection?.close();
    connection = undefined;
  };
  async function attempt<Result>(work: (db: Db) => Promise<Result>): Promise<Result> {
    // Writes to a file that was removed or replaced would be acknowledged and then lost.
    const { ino: inode } = statSync(file);
    if (connection?.inode !== inode) close();
    connection ??= new Connection(file, inode);
    try {
      return await work(connection.db);
    } finally {
      if (connection.hasFailed) close();
    }
  }
  function inTurn<Result>(work: () => Result | Promise<Result>): Promise<Result> {
    const result = turn.then(work);
    turn = result.catch(() => undefined);
    return result;
  }

  return {
    async lend(work) {
      const deadline = performance.now() + waitMs;
      for (let pause = 2; ; pause = Math.min(pause * 2, 100)) {
        try {
          return await inTurn(() => attempt(work));
        } catch (error) {
          if (!LOCKED.test(errorCode(error)) || performance.now() > deadline) throw error;
          await sleep(pause * (0.5 + Math.random()));
        }
      }
    },
    begin: "begin immediate",
    close: () => inTurn(close),
  };
}

class Connection {
  readonly db: Db;
  hasFailed = false;
  private readonly handle: Libsql.Database;
  /** libsql frees a statement only when it is collected, and it does not tell the collector how large one is. */
  private readonly statements = new Map<string, Libsql.Statement>();

  constructor(
    file: string,
    readonly inode: number,
  ) {
    this.handle = new Libsql(file, { timeout: 0 });
    try {
      // synchronous=full: a 201 must survive a power cut. secure_delete: what is deleted is overwritten.
      this.handle.exec("pragma foreign_keys=on; pragma synchronous=full; pragma secure_delete=on");
    } catch (error) {
      this.handle.close();
      throw error;
    }
    const database = { close: () => undefined, prepare: (query: string) => this.statement(query) };
    this.db = new Kysely({ dialect: new SqliteDialect({ database }) });
  }

  /** libsql really closes only once every statement is collected, and a transaction would hold its lock until then. */
  close(): void {
    try {
      this.handle.exec("rollback");
    } catch {
      // There was none.
    }
    this.handle.close();
  }

  private statement(query: string): SqliteStatement {
    // A prepared statement that fails stays active, with its view of the data. `exec` finishes its own.
    if (/^(begin|commit|rollback|pragma (journal_mode|auto_vacuum))/.test(query)) {
      const run = () => {
        try {
          this.handle.exec(query);
        } catch (error) {
          this.hasFailed ||= !(query.startsWith("begin") && LOCKED.test(errorCode(error)));
          throw error;
        }
        return { changes: 0, lastInsertRowid: 0 };
      };
      return { reader: false, run, all: () => [], iterate: () => [].values() };
    }
    if (this.statements.size >= MAX_CACHED_STATEMENTS) this.statements.clear();
    const statement = this.statements.get(query) ?? this.watched(() => this.handle.prepare(query));
    if (/^(select|insert|update|delete)/.test(query)) this.statements.set(query, statement);
    return {
      reader: statement.reader,
      all: (parameters) => this.watched(() => statement.all([...parameters])),
      run: (parameters) => this.watched(() => statement.run([...parameters])),
      iterate: (parameters) => statement.iterate([...parameters]),
    };
  }

  private watched<Result>(run: () => Result): Result {
    try {
      return run();
    } catch (error) {
      this.hasFailed = true;
      throw error;
    }
  }
}
