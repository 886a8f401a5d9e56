import { execFileSync, spawnSync } from "node:child_process";
import { chownSync, existsSync, mkdtempSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { createServer } from "node:net";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { onPath } from "./browsers.js";

const DEBIAN = "/usr/lib/postgresql";

export function freePort() {
  return new Promise((resolve) => {
    const probe = createServer().listen(0, "127.0.0.1", () => {
      const { port } = probe.address();
      probe.close(() => resolve(port));
    });
  });
}

/** Starts a throwaway PostgreSQL if one is installed. It stops when this process exits. */
export async function startPostgres() {
  const versions = existsSync(DEBIAN) ? readdirSync(DEBIAN).sort((a, b) => b - a) : [];
  const initdb = versions.map((version) => join(DEBIAN, version, "bin/initdb")).find(existsSync) ?? onPath("initdb");
  if (!initdb) return undefined;

  const folder = mkdtempSync(join(tmpdir(), "inspectdeck-postgres-"));
  // PostgreSQL refuses to run as root.
  const nobody = process.getuid?.() === 0 ? { uid: 65534, gid: 65534 } : undefined;
  if (nobody) chownSync(folder, nobody.uid, nobody.gid);
  const run = (program, ...args) =>
    execFileSync(join(dirname(initdb), program), ["-D", join(folder, "data"), ...args], {
      cwd: folder,
      stdio: "ignore",
      ...nobody,
    });
  const port = await freePort();
  run("initdb", "--auth=trust", "--username=test", "--encoding=UTF8", "--no-locale", "--no-sync");
  const start = () =>
    run("pg_ctl", "--wait", "-l", join(folder, "log"), "-o", `-p ${port} -h 127.0.0.1 -k ${folder}`, "start");
  const crash = () => run("pg_ctl", "--mode=immediate", "stop");
  const pidFile = join(folder, "data/postmaster.pid");
  /** To all of its processes. */
  const signal = (name) => {
    const parent = readFileSync(pidFile, "utf8").split("\n")[0];
    process.kill(Number(parent), name);
    spawnSync("pkill", [`-${name.replace("SIG", "")}`, "-P", parent]);
  };
  const stop = () => {
    process.off("exit", stop);
    if (existsSync(pidFile)) {
      signal("SIGCONT");
      crash();
    }
    rmSync(folder, { recursive: true });
  };
  start();
  process.on("exit", stop);
  return { url: `postgres://test@127.0.0.1:${port}/postgres`, start, crash, signal, stop };
}
