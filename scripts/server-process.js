import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { freePort } from "./postgres.js";
import { root } from "./setup.js";

export const BIN = join(root, "bin/inspectdeck.js");

/** The environment without a developer's own settings, which could point a test at their real store. */
export const cleanEnv = Object.fromEntries(
  Object.entries(process.env).filter(([name]) => !/^(INSPECTDECK_|DATABASE_URL$|HOST$|PORT$|FORCE_COLOR$)/.test(name)),
);

/** Starts the built server on a free port with an empty store. `shellPrefix` is for limits such as `ulimit`. */
export async function startServer(settings = {}, shellPrefix = "") {
  const env = { PORT: String(await freePort()), INSPECTDECK_RATE_LIMIT: "0", ...settings };
  env.INSPECTDECK_DATA_DIR ??= mkdtempSync(join(tmpdir(), "inspectdeck-data-"));
  const command = shellPrefix ? ["sh", "-c", `${shellPrefix}; exec "$@"`, "sh"] : [];
  const [program, ...args] = [...command, process.execPath, BIN, "serve"];
  const child = spawn(program, args, { env: { ...cleanEnv, ...env } });
  const exited = once(child, "exit");
  let output = "";
  await new Promise((resolve, reject) => {
    for (const stream of [child.stdout, child.stderr])
      stream.on("data", (chunk) => (output += chunk).includes("is ready at") && resolve());
    child.on("close", () => reject(new Error(output)));
  });
  return {
    url: `http://127.0.0.1:${env.PORT}`,
    env,
    pid: child.pid,
    output: () => output,
    async stop(signal = "SIGTERM") {
      child.kill(signal);
      return (await exited)[0];
    },
  };
}
