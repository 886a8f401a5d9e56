import type { Kysely } from "kysely";
import type { Tables } from "./tables";

export type Db = Kysely<Tables>;
export type Dialect = "sqlite" | "postgres";

/** Lends out connections to one kind of database. */
export interface Connector {
  /**
   * Gives `work` a connection of its own. One on which a statement has failed is never lent again: it may still be in a
   * transaction, or hold an old view of the data. `work` may be run more than once, while another process has a lock.
   */
  lend<Result>(work: (db: Db) => Promise<Result>): Promise<Result>;
  /** The statement that starts a transaction which writes. */
  begin: string;
  close(): Promise<void>;
}

export const errorCode = (error: unknown): string =>
  String((error as { code?: unknown } | undefined)?.code ?? "unknown");
