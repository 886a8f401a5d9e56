import { build } from "esbuild";
import { root } from "./setup.js";

export const WORKERS = {
  "job-worker": "lib/server/jobs/job-worker.ts",
  "write-worker": "lib/server/jobs/write-worker.ts",
};

/** Bundles code for Node. Dynamic imports become files of their own, so a command loads only what it uses. */
export function bundle(entryPoints, outdir) {
  return build({
    absWorkingDir: root,
    entryPoints,
    outdir,
    bundle: true,
    splitting: true,
    chunkNames: "chunks/[name]-[hash]",
    platform: "node",
    format: "esm",
    target: "node20",
    mainFields: ["module", "main"],
    external: ["libsql", "piscina", "pg-native"],
    logLevel: "warning",
    // Some dependencies are CommonJS and require Node's own modules.
    banner: {
      js: 'import { createRequire as _createRequire } from "node:module"; const require = _createRequire(import.meta.url);',
    },
  });
}
