import { spawnSync } from "node:child_process";
import { findChromium, onPath } from "./chromium.js";
import { startPostgres } from "./postgres.js";
import { build, install, run } from "./setup.js";

function installChromium() {
  if (findChromium()) return;
  const hasDebianPackage =
    process.getuid?.() === 0 &&
    onPath("apt-get") &&
    spawnSync("sh", ["-c", "apt-get update -qq && apt-get install -y -qq chromium"], { stdio: "inherit" }).status === 0;
  if (!hasDebianPackage || !findChromium()) run("npx playwright install chromium");
}

process.on("SIGINT", () => process.exit(130));
install();
installChromium();
build();
run("npm run --silent lint");
run("npx prettier --check --log-level warn .");
run("npm run --silent typecheck");

const postgres = process.env.INSPECTDECK_TEST_POSTGRES || (await startPostgres())?.url;
if (postgres) process.env.INSPECTDECK_TEST_POSTGRES = postgres;
else
  console.warn(
    "\nNo PostgreSQL was found, so its tests are skipped. Install it, or set INSPECTDECK_TEST_POSTGRES to a URL.\n",
  );
run("npm run --silent test:unit");
run("npm run --silent test:e2e");
