import { SqliteDialect, type Dialect } from "kysely";
import Database from "libsql";

const MAX_CACHED_STATEMENTS = 100;

export function sqliteDialect(file: string): Dialect {
  const database = new Database(file);
  // synchronous=full: a 201 must survive a power cut. secure_delete: what is deleted is overwritten.
  database.exec("pragma busy_timeout=10000; pragma foreign_keys=on; pragma synchronous=full; pragma secure_delete=on");
  // libsql frees a statement only when it is collected, and it does not tell the collector how large one is.
  const statements = new Map<string, ReturnType<typeof database.prepare>>();
  return new SqliteDialect({
    database: {
      close: () => database.close(),
      prepare(query) {
        if (statements.size >= MAX_CACHED_STATEMENTS) statements.clear();
        const statement = statements.get(query) ?? database.prepare(query);
        if (/^(select|insert|update|delete)/.test(query)) statements.set(query, statement);
        const attempt = <Result>(run: () => Result): Result => {
          try {
            return run();
          } catch (error) {
            // A statement that failed stays active and would hold its lock.
            statements.delete(query);
            throw error;
          }
        };
        return {
          reader: statement.reader,
          all: (parameters) => attempt(() => statement.all([...parameters])),
          run: (parameters) => attempt(() => statement.run([...parameters])),
          iterate: (parameters) => statement.iterate([...parameters]),
        };
      },
    },
  });
}
