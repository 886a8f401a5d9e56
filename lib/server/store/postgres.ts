import { Kysely, PostgresDialect, type PostgresPoolClient } from "kysely";
import pg from "pg";
import type { Connector } from "./connector";
import type { Tables } from "./tables";

const CONNECT_MS = 5000;

/** `waitMs` is how long one statement may take. */
export function postgresConnector(url: string, waitMs: number): Connector {
  pg.types.setTypeParser(pg.types.builtins.INT8, Number);
  const pool = new pg.Pool({
    connectionString: url,
    max: 5,
    connectionTimeoutMillis: CONNECT_MS,
    query_timeout: waitMs,
  });
  // A connection that is lost would otherwise end the process. The next query reports it.
  pool.on("error", () => undefined).on("connect", (client) => client.on("error", () => undefined));
  const db = new Kysely<Tables>({
    dialect: new PostgresDialect({
      pool: { connect: async () => closingOnFailure(await pool.connect()), end: () => pool.end() },
    }),
  });
  return {
    lend: (work) => db.connection().execute(work),
    // The database's own limits free the locks of a server that stands still. `set local` also passes a pooler.
    begin: `begin; set local statement_timeout = ${waitMs}; set local idle_in_transaction_session_timeout = ${waitMs}`,
    close: () => db.destroy(),
  };
}

/** Closing a connection rolls its transaction back, so after a failure there is nothing more to send or wait for. */
function closingOnFailure(client: pg.PoolClient): PostgresPoolClient {
  let failure: Error | undefined;
  const query = (text: string, values: readonly unknown[]): Promise<pg.QueryResult> =>
    failure
      ? Promise.reject(failure)
      : client.query(text, [...values]).catch((error: Error) => Promise.reject((failure = error)));
  return { query, release: () => client.release(failure) } as unknown as PostgresPoolClient;
}
