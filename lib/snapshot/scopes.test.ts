import { readFileSync } from "node:fs";
import { gunzipSync, gzipSync } from "node:zlib";
import { zipSync } from "fflate";
import { unpackTar } from "modern-tar";
import { describe, expect, test } from "vitest";
import { stringify as toYaml } from "yaml";
import { pathOf, podDocument, read, readBytes } from "@/fixtures/helpers";
import { callsIn } from "@/lib/analysis/causes/calls";
import { causesOf } from "@/lib/analysis/causes/causes";
import { sceneOf } from "@/lib/analysis/causes/scene";
import { mapOf } from "@/lib/analysis/dashboard/map";
import { dashboardOf } from "@/lib/analysis/dashboard/workloads";
import { caveatOf } from "@/lib/model/snapshot";
import { inspectEntry } from "@/lib/samples/inspect-entry";
import { writeEnvelope } from "./envelope";
import { readSnapshot, readText } from "./read";

const bytesOf = (content) =>
  content instanceof Uint8Array
    ? content
    : Buffer.from(typeof content === "string" ? content : JSON.stringify(content));
const folder = (files) =>
  readSnapshot(Object.entries(files).map(([path, content]) => ({ path, content: bytesOf(content), inFolder: true })));
const loose = (files) =>
  readSnapshot(Object.entries(files).map(([path, content]) => ({ path, content: bytesOf(content) })));
const archive = (name) => readFileSync(pathOf(`incidents/${name}.tar.gz`));
const filesIn = async (name) =>
  Object.fromEntries(
    (await unpackTar(gunzipSync(archive(name))))
      .filter(({ header }) => header.type === "file")
      .map(({ header, data }) => [header.name, data ?? ""]),
  );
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
    expect(snapshot.resources.filter(({ kind }) => kind === "Service")).toHaveLength(2);
    expect(mapOf(snapshot).routes.map(({ behind }) => behind.map(({ place }) => place.name))).toEqual([["postgres-0"]]);
  });

  test("leave a log that lies beside both unassigned, and say why", async () => {
    const [a, b] = ["1", "2"].map((digit) => ({ ...inspectEntry({ name: "api" }), Id: digit.repeat(64) }));
    const { containers, notices } = await loose({ "a.json": a, "b.json": b, "api.log": "no space left on device\n" });
    expect(containers.map(({ log }) => log)).toEqual([null, null]);
    expect(notices).toMatchObject([{ message: expect.stringContaining("several hosts or clusters") }]);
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

test("a kind whose file has gone from a capture is not known to be absent", async () => {
  const files = await filesIn("captured/kubernetes-wrong-port");
  const lists = (snapshot) => sceneOf(snapshot, {}).lists({ kind: "Service", namespace: "depot-1" });
  const services = Object.keys(files).find((path) => path.endsWith("/services.json"));
  expect((await folder(files)).notices.filter(({ code }) => code === "not-captured")).toEqual([]);
  expect(lists(await folder({ ...files, [services]: { apiVersion: "v1", items: [], kind: "List" } }))).toBe(true);
  delete files[services];
  const snapshot = await folder(files);
  expect([lists(snapshot), lists(await readText(writeEnvelope(snapshot)))]).toEqual([false, false]);
  expect(snapshot.notices).toContainEqual({ code: "not-captured", message: "The capture lacks services." });
});

test("a list in YAML that is cut after any line of its items says so", async () => {
  const { items } = JSON.parse(gunzipSync(readFileSync(pathOf("incidents/cluster/calm/get.json.gz"))));
  const pods = items.filter(({ kind }) => kind === "Pod").slice(0, 2);
  const whole = toYaml({ apiVersion: "v1", items: pods, kind: "List" }, { indentSeq: false, lineWidth: 0 });
  const lines = whole.trimEnd().split("\n");
  expect(caveatOf(await readText(whole))).toBeUndefined();
  const second = lines.findLastIndex((line) => line.startsWith("- "));
  for (let end = second; end < lines.length; end++)
    expect([end, caveatOf(await readText(`${lines.slice(0, end).join("\n")}\n`))]).toEqual([
      end,
      expect.stringContaining("cut short"),
    ]);
});

test("an archive that is cut short says so, and gives what is there", async () => {
  const { containers, networks } = Object.fromEntries(
    Object.entries(await filesIn("host/healthy")).map(([path, data]) => [path.replace(/.*\/|\..*/g, ""), data]),
  );
  const zip = zipSync({ "networks.json": networks, "containers.json": containers }, { level: 0 });
  const cutAt = (length) => readBytes(zip.subarray(0, networks.length + length));
  await expect(cutAt(60)).rejects.toMatchObject({ code: "unreadable", message: expect.stringContaining("cut short") });
  const part = await cutAt(Math.floor(containers.length * 0.6));
  expect([part.containers.length > 1, caveatOf(part)]).toEqual([true, expect.stringContaining("cut short")]);
  const tar = gunzipSync(archive("host/healthy"));
  for (let length = 3000; length < tar.indexOf("containers.json"); length += 3000)
    await expect(readBytes(gzipSync(tar.subarray(0, length)))).rejects.toThrow("cut short");
});

test("a Pod that imports thousands of keys is judged by those that bear on an address", async () => {
  const data = { DB_HOST: "db", DB_PORT: "5433", REGION: "east" };
  for (let i = 0; i < 2000; i++) data[`FLAG_${i}`] = "on";
  const snapshot = await readText(
    JSON.stringify([
      podDocument({
        envFrom: [{ configMapRef: { name: "all" } }],
        env: [{ name: "MQ_URL", value: "amqp://mq-$(REGION)" }],
      }),
      { kind: "ConfigMap", metadata: { name: "all", namespace: "shop" }, data },
    ]),
  );
  const [calls, [container]] = [callsIn(sceneOf(snapshot, {})), snapshot.containers];
  expect(calls.addressEnvOf(container).map(({ name }) => name)).toEqual(["DB_HOST", "DB_PORT", "REGION", "MQ_URL"]);
  expect(calls.of(container).map(({ host, port }) => `${host}:${port}`)).toEqual(["db:5433", "mq-east:5672"]);
});
