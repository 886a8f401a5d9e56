import { existsSync, writeFileSync } from "node:fs";
import { expect, test } from "vitest";
import { pathOf, read, readableCases, textOf } from "@/fixtures/helpers";
import { workloadKey } from "@/lib/model/workload";
import { countedSummariesOf, SUMMARY_VERSION } from "./summary";

// Stored summaries are made again only when the version rises. The file of a version is written once and never changed.
test("what summaries say changes only with SUMMARY_VERSION", async () => {
  const lines = [];
  for (const { files } of readableCases()) {
    for (const summary of countedSummariesOf(await read(...files)))
      lines.push(JSON.stringify([workloadKey(summary), ...Object.values(summary)]));
  }
  const golden = `summaries/v${SUMMARY_VERSION}.jsonl`;
  if (!existsSync(pathOf(golden)) && !process.env.CI) writeFileSync(pathOf(golden), `${lines.join("\n")}\n`);
  // A new fixture adds lines, and changes none.
  expect(lines, "Raise SUMMARY_VERSION, and delete the old version's file.").toEqual(
    expect.arrayContaining(textOf(golden).trimEnd().split("\n")),
  );
});
