import { spawn } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";
import { startPostgres } from "../scripts/postgres.js";
import { test } from "./harness";

/** Runs SQL on a SQLite file from another process, which keeps its locks until the answer is called. */
export async function holdSqlite(folder, sql) {
  const script = `globalThis.held = new (require("libsql"))(process.argv[1], { timeout: 10000 });
    held.exec(process.argv[2]); console.log(); process.stdin.resume()`;
  const child = spawn(process.execPath, ["-e", script, join(folder, "inspectdeck.sqlite"), sql], {
    stdio: ["pipe", "pipe", "inherit"],
  });
  const exited = once(child, "exit");
  await once(child.stdout, "data");
  return async () => void (child.kill("SIGKILL"), await exited);
}

/**
 * A store of the test's own. `halt` locks or freezes it, and `disturb` holds a long read or crashes it. Both answer with
 * the function that ends that.
 */
export async function ownStore(kind) {
  if (kind === "SQLite") {
    const folder = test.info().outputPath("data");
    return {
      settings: { INSPECTDECK_DATA_DIR: folder },
      halt: () => holdSqlite(folder, "begin immediate"),
      disturb: () => holdSqlite(folder, "begin; select count(*) from snapshots"),
      stop() {},
    };
  }
  const postgres = await startPostgres();
  test.skip(!postgres && !process.env.CI, "needs PostgreSQL's programs");
  return {
    settings: { DATABASE_URL: postgres.url },
    halt: () => (postgres.signal("SIGSTOP"), () => postgres.signal("SIGCONT")),
    disturb: () => (postgres.crash(), postgres.start),
    stop: postgres.stop,
  };
}
