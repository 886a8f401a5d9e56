import { exited, pathOf, podDocument, read, readFiles } from "@/fixtures/helpers";
import { causesOf } from "@/lib/diagnosis/diagnosis";
import { inspectEntry } from "@/lib/samples/inspect-entry";
import { mapOf } from "@/lib/views/dashboard/map";
import { dashboardOf } from "@/lib/views/dashboard/workloads";
import { readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { writeEnvelope } from "./envelope";
import { readText } from "./read";

const folder = (files) => readFiles(files, true);
const loose = (files) => readFiles(files, false);
const archive = (name) => readFileSync(pathOf(`incidents/${name}.tar.gz`));
const api = (digit, state = {}) => ({
  ...inspectEntry({ name: "api", state: exited(1, state) }),
  Id: String(digit).repeat(64),
});
const FULL = "no space left on device\n";
const told = (snapshot) =>
  causesOf(snapshot)
    .map(({ scope, code }) => `${scope} ${code}`)
    .sort();

describe("two captures in one drop", () => {
  test("each keep their own logs and causes, in one archive or in two, and when stored", async () => {
    const together = await read("scopes/two-hosts.tar.gz");
    expect(
      told(together)
        .map((each) => each.split(" ")[1])
        .sort(),
    ).toEqual(["credentials-refused", "disk-full"]);
    expect(told(await readText(writeEnvelope(together)))).toEqual(told(together));
    expect(dashboardOf(together).namespaces).toEqual(["prod/shop", "staging/shop"]);
    expect(told(await loose({ "a.tgz": archive("host/disk-full"), "b.tgz": archive("host/wrong-password") }))).toEqual([
      "a.tgz disk-full",
      "b.tgz credentials-refused",
    ]);
  });

  test("lend each other no log and no Service", async () => {
    const snapshot = await read("scopes/two-clusters.tar.gz");
    expect(snapshot.containers.filter(({ log }) => log)).toEqual([]);
    for (const { resources } of [snapshot, await readText(writeEnvelope(snapshot))])
      expect(resources.filter(({ kind }) => kind === "Service")).toHaveLength(2);
    expect(mapOf(snapshot).routes.map(({ behind }) => behind.map(({ place }) => place.name))).toEqual([["postgres-0"]]);
  });

  test("leave a log that lies beside both unassigned, and say why", async () => {
    const [a, b] = ["1", "2"].map((digit) => ({ ...inspectEntry({ name: "api" }), Id: digit.repeat(64) }));
    const { containers, notices } = await loose({ "a.json": a, "b.json": b, "api.log": "no space left on device\n" });
    expect(containers.map(({ log }) => log)).toEqual([null, null]);
    expect(notices).toMatchObject([{ message: expect.stringContaining("several hosts or clusters") }]);
  });

  test("are told apart at any depth, and find a log in a tree beside them", async () => {
    const paths = ["eu/a", "eu/b", "us/a", "us/b"];
    const hosts = Object.fromEntries(paths.map((path, i) => [`all/${path}/api.json`, api(i)]));
    expect(told(await folder({ ...hosts, "all/us/b/api.log": FULL }))).toEqual([
      ...paths.slice(0, 3).map((path) => `${path} program-failed`),
      "us/b disk-full",
    ]);
    const beside = { "inspect/prod/api.json": api(1), "inspect/test/api.json": api(2), "logs/prod/api.log": FULL };
    expect(told(await folder(beside))).toEqual(["prod disk-full", "test program-failed"]);
  });

  test("lend no log where they have no name in common either", async () => {
    const files = { "h1/all.json": api(1), "h2/all.json": inspectEntry({ name: "db" }), "h2/logs/api.log": FULL };
    expect(told(await folder(files))).toEqual(["undefined program-failed"]);
  });

  test("are one where a container restarted between two dumps in one folder", async () => {
    const files = { "all.json": api(1), "api.json": api(1, { StartedAt: "2026-03-12T09:19:00Z" }), "api.log": FULL };
    expect(told(await folder(files))).toContain("undefined disk-full");
  });

  test("are one where a Pod was only made again between two collectors", async () => {
    const pod = (name, uid) => podDocument({}, {}, { metadata: { name, uid } });
    const { sources } = await folder({
      "core/pods.json": { items: [pod("db-0", "1"), pod("web", "2")] },
      "pods/db-0/db-0.json": pod("db-0", "3"),
      "pods/web/web.json": pod("web", "2"),
    });
    expect(sources.map(({ scope }) => scope)).toEqual([undefined, undefined, undefined]);
  });
});

test.each([podDocument(), inspectEntry({ name: "api" })])("a dump that was saved twice counts once", async (dump) => {
  const { containers, files } = await loose({ "a.json": dump, "a (1).json": dump });
  expect(containers).toHaveLength(1);
  expect(files.map(({ use }) => use).sort()).toEqual(["containers", "skipped"]);
});
