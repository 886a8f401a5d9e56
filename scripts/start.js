// package.json runs this with `exec`, so that signals reach it and not a shell. Windows has no `exec` and falls back.
import { build, install } from "./setup.js";

install();
build();
process.argv.splice(2, 0, "serve");
await import("../dist/cli.js");
