import { existsSync, readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import ts from "typescript";
import { expect, test } from "vitest";
import { root } from "./setup.js";

// ESLint's import/no-cycle takes a minute for this, and overlooks imports of types.

function importsOf(file) {
  return ts.preProcessFile(readFileSync(file, "utf8")).importedFiles.flatMap(({ fileName }) => {
    const stem = fileName.startsWith("@/") ? join(root, fileName.slice(2)) : join(dirname(file), fileName);
    return /^[@.]\.?\//.test(fileName) ? [`${stem}.ts`, `${stem}.tsx`].filter(existsSync) : [];
  });
}

function cyclesIn(files, next) {
  const [cycles, done] = [[], new Set()];
  const visit = (path) => {
    const file = path.at(-1);
    if (path.indexOf(file) < path.length - 1) cycles.push(path.slice(path.indexOf(file)).join(" → "));
    else if (!done.has(file)) for (const other of next(file)) visit([...path, other]);
    done.add(file);
  };
  for (const file of files) visit([file]);
  return cycles;
}

test("no module imports itself through others", () => {
  expect(cyclesIn(["a"], (file) => ({ a: ["b"], b: ["a"] })[file])).toEqual(["a → b → a"]);
  const files = ["lib", "cli", "components"]
    .flatMap((folder) => readdirSync(join(root, folder), { recursive: true }).map((name) => join(root, folder, name)))
    .filter((file) => /(?<!\.test)\.tsx?$/.test(file));
  expect(files.flatMap(importsOf).length).toBeGreaterThan(files.length);
  expect(cyclesIn(files, importsOf)).toEqual([]);
});
