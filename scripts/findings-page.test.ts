import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { findingsPage } from "./findings-page";

test("docs/findings.md is up to date (run `npm run docs`)", async () => {
  expect(readFileSync("docs/findings.md", "utf8")).toBe(await findingsPage());
});
