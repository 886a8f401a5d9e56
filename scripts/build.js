// Makes dist/, which is all that the package ships: the command line, its workers, and Next's standalone server.
import { cpSync, rmSync } from "node:fs";
import { join } from "node:path";
import { bundle, WORKERS } from "./bundle.js";
import { root, run } from "./setup.js";

const path = (...parts) => join(root, ...parts);

run("node node_modules/next/dist/bin/next build", {
  env: { ...process.env, NODE_ENV: "production", NEXT_TELEMETRY_DISABLED: "1" },
});

rmSync(path("dist"), { recursive: true, force: true });
cpSync(path(".next/standalone"), path("dist/web"), { recursive: true, verbatimSymlinks: true });
cpSync(path(".next/static"), path("dist/web/.next/static"), { recursive: true });
cpSync(path("public"), path("dist/web/public"), { recursive: true });
// Next brings its image optimiser, which is native, large and unused.
for (const unused of ["sharp", "@img"]) rmSync(path("dist/web/node_modules", unused), { recursive: true, force: true });

await bundle({ cli: "cli/main.ts", ...WORKERS }, "dist");
