// What `npm start` and `npm test` have in common. It runs before anything is installed, so it imports only Node.
import { spawnSync } from "node:child_process";
import { createHash } from "node:crypto";
import { existsSync, readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

export const root = fileURLToPath(new URL("..", import.meta.url));

const BUILD_INPUTS = [
  "app",
  "cli",
  "components",
  "lib",
  "public",
  "scripts/build.js",
  "scripts/bundle.js",
  "next.config.js",
  "postcss.config.js",
  "proxy.ts",
  "tsconfig.json",
  "package.json",
  "package-lock.json",
];

/** Runs a command in the project's root, and exits if it fails. */
export function run(command, options = {}) {
  const { status } = spawnSync(command, { cwd: root, shell: true, stdio: "inherit", ...options });
  if (status !== 0) process.exit(status ?? 1);
}

function hashOf(paths) {
  const hash = createHash("sha256").update(process.versions.modules);
  const add = (path) => {
    if (statSync(join(root, path)).isDirectory())
      for (const name of readdirSync(join(root, path)).sort()) add(join(path, name));
    else if (!path.endsWith(".test.ts")) hash.update(path).update(readFileSync(join(root, path)));
  };
  paths.forEach(add);
  return hash.digest("hex");
}

function unlessUpToDate(stampPath, inputs, command) {
  const stamp = join(root, stampPath);
  if (existsSync(stamp) && readFileSync(stamp, "utf8") === hashOf(inputs)) return;
  run(command, { stdio: ["ignore", 2, 2] });
  writeFileSync(stamp, hashOf(inputs));
}

export function install() {
  const [major, minor] = process.versions.node.split(".").map(Number);
  if (major < 20 || (major === 20 && minor < 19)) {
    console.error(`Inspectdeck needs Node.js 20.19 or later, and this is ${process.versions.node}.`);
    process.exit(1);
  }
  // The flags keep this an ordinary local install when npm calls it on the way to a global one.
  unlessUpToDate(
    "node_modules/.installed",
    ["package-lock.json"],
    "npm ci --prefer-offline --no-audit --include=dev --ignore-scripts --global=false --prefix .",
  );
}

export function build() {
  unlessUpToDate("dist/.built", BUILD_INPUTS, "node scripts/build.js");
}
