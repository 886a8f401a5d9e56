import { spawnSync } from "node:child_process";
import { fileURLToPath } from "node:url";
import { UsageError } from "./terminal";

/** This file is bundled into dist/chunks. */
const SCRIPT = fileURLToPath(new URL("../web/public/capture.sh", import.meta.url));

export function run(runtime: string | undefined, namespace: string | undefined): Promise<number> {
  const { status, error } = spawnSync("sh", [SCRIPT, ...[runtime, namespace].filter((word) => word !== undefined)], {
    stdio: "inherit",
  });
  if (error) throw new UsageError("The capture script needs `sh`. On Windows, run it in WSL or Git Bash.");
  return Promise.resolve(status === 0 ? 0 : 2);
}
