import { expect, test } from "vitest";
import { parse } from "yaml";
import { read, readJson } from "@/fixtures/helpers";
import { inspectEntry } from "@/lib/samples/inspect-entry";
import { exportWhole } from "./export";

const exported = async (name, format) => exportWhole(await read(`comparing/${name}.json`), format);

test("a one-off container is no replica", async () => {
  const text = await exported("oneoff", "compose");
  expect(parse(text).services.web.scale).toBeUndefined();
  expect(text).toMatch(/^# Left out.*shop-web-run-/m);
});

test("a replica that differs is named", async () => {
  expect(await exported("rep5", "compose")).toMatch(/^# web: This is shop-web-1\. shop-web-\d differs from it in /m);
});

test("the containers of replicas get names of their own", async () => {
  const names = (await exported("k5", "docker-run")).match(/--name \S+/g);
  expect([names.length > 4, new Set(names).size]).toEqual([true, names.length]);
});

test("a password that another container names is left out", async () => {
  expect(await exported("ctx", "docker-run")).toContain('DB_LOGIN=shop/"${POSTGRES_PASSWORD}"');
});

test.each(["docker-run", "compose", "markdown"])(
  "an escape and a turn of direction are spelt out in %s",
  async (format) => {
    expect(
      await exportWhole(await readJson(inspectEntry({ name: "a\x1b[2J\u202eb", env: { A: "\u202e" } })), format),
    ).not.toMatch(/[\x1b\u202e]/);
  },
);
