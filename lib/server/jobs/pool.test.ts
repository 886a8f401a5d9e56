import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, expect, test } from "vitest";
import { JobPool } from "./pool";

const folder = mkdtempSync(join(tmpdir(), "inspectdeck-pool-"));
const script = join(folder, "worker.mjs");
writeFileSync(script, "export default ({ input }) => new Promise((r) => setTimeout(r, input.ms, { result: 'done' }));");
const pool = new JobPool(script, { maxUploadBytes: 1024 }, () => {}, 3000);
const job = (ms) => pool.run("wait", { row: { stored_bytes: 1 }, ms }).catch(({ code }) => code);

afterAll(async () => {
  await pool.close();
  rmSync(folder, { recursive: true });
});

test("a job's clock starts with its turn, and one that runs over costs only itself", async () => {
  expect(await Promise.all([job(60_000), job(10), job(10)])).toEqual(["unavailable", "done", "done"]);
});

test("a thread that cannot start is refused at once and reported, and is tried again", async () => {
  const [late, faults] = [join(folder, "late.mjs"), []];
  const broken = new JobPool(late, { maxUploadBytes: 1024 }, (error) => faults.push(error.code));
  const run = () => broken.run("any", { row: { stored_bytes: 1e9 } });
  await expect(run()).rejects.toMatchObject({ code: "unavailable", message: expect.stringContaining("worker thread") });
  await expect(broken.check()).rejects.toMatchObject({ code: "unavailable" });
  expect(faults).toContain("ERR_MODULE_NOT_FOUND");
  writeFileSync(late, "throw new Error('half written');");
  await expect(run()).rejects.toMatchObject({ code: "unavailable" });
  writeFileSync(late, "export default () => ({ result: 'done' });");
  await broken.check();
  expect(await run()).toBe("done");
  await broken.close();
});
