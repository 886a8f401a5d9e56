import { copyFileSync, mkdtempSync, readdirSync, readFileSync, renameSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterEach, beforeEach, describe, expect, test } from "vitest";
import { jsonOf, pathOf, read, readJson } from "@/fixtures/helpers";
import { lacksPostgres, newDatabase } from "@/fixtures/postgres";
import { inspectEntry } from "@/lib/samples/inspect-entry";
import { unpack } from "./encoding";
import { STORE_VERSION } from "./migrations";
import { openStore } from "./store";

const HOUR = 3_600_000;
const page = { q: "", page: 1, order: "newest" };
const dumpNamed = (name) => readJson(inspectEntry({ name }));
let settings, now, opened;

const open = (more = {}) => {
  opened.push(openStore({ ...settings, ...more }, () => now));
  return opened.at(-1);
};
async function ready(more?) {
  const store = open(more);
  await store.database.prepare();
  return store;
}
const count = async ({ database }, table) =>
  (await database.run((db) => db.selectFrom(table).selectAll().execute())).length;

beforeEach(() => {
  [now, opened, settings] = [
    1_800_000_000_000,
    [],
    { dataDir: mkdtempSync(join(tmpdir(), "inspectdeck-store-")), quotaBytes: 1e9 },
  ];
});
afterEach(async () => {
  for (const { database } of opened) await database.close();
  rmSync(settings.dataDir, { recursive: true });
});

describe.each(["sqlite", "postgres"])("%s", (dialect) => {
  beforeEach(async ({ skip }) => {
    skip(dialect === "postgres" && lacksPostgres);
    if (dialect === "postgres") settings.databaseUrl = await newDatabase();
  });

  test("gives back what was stored, from another connection", async () => {
    const dump = await read(
      "reports/files/podman-uint64-ulimits.json",
      "reports/files/config-v2-cut-by-full-disk.json",
      "describe-pod.txt",
    );
    dump.sources[0].documents[0].Odd = "a\0b \ud800";
    const { id } = await (await ready()).snapshots.create({ dump, expiresAt: null, title: "größe 大" });
    const { snapshots } = open();
    const row = await snapshots.find(id);
    expect(row.title).toBe("größe 大");
    expect(await snapshots.dump(row)).toMatchObject({ sources: dump.sources, notices: dump.notices });
  });

  test("deletes only with the token, which it does not store", async () => {
    const store = await ready();
    const { id, deleteToken } = await store.snapshots.create({ dump: await dumpNamed("a"), expiresAt: null });
    expect(JSON.stringify(await store.snapshots.find(id))).not.toContain(deleteToken);
    await expect(store.snapshots.delete(id, "wrong")).rejects.toMatchObject({ code: "forbidden" });
    await store.snapshots.delete(id, deleteToken);
    await expect(store.snapshots.find(id)).rejects.toMatchObject({ code: "not-found" });
    expect(await count(store, "sources")).toBe(0);
  });

  test("expires, extends and erases", async () => {
    const store = await ready();
    const create = async () => store.snapshots.create({ dump: await dumpNamed("a"), expiresAt: now + HOUR });
    const [short, extended] = [await create(), await create()];
    await store.snapshots.setExpiry(extended.id, extended.deleteToken, now + 3 * HOUR);
    now += 2 * HOUR;
    await expect(store.snapshots.find(short.id)).rejects.toMatchObject({ code: "not-found" });
    expect(await store.snapshots.eraseExpired()).toBe(1);
    expect([await count(store, "sources"), await count(store, "summaries")]).toEqual([1, 1]);
  });

  test("keeps to the quota, and stores nothing of what it refuses", async () => {
    const store = await ready({ quotaBytes: 2500 });
    await store.snapshots.create({ dump: await dumpNamed("a"), expiresAt: null });
    await expect(store.snapshots.create({ dump: await dumpNamed("b"), expiresAt: null })).rejects.toMatchObject({
      code: "unavailable",
      message: expect.stringContaining("quota"),
    });
    expect(await count(store, "snapshots")).toBe(1);
  });

  test("makes stale summaries again", async () => {
    const { snapshots, database } = await ready();
    const { id } = await snapshots.create({ dump: await dumpNamed("a"), expiresAt: null });
    await database.run((db) => db.updateTable("snapshots").set({ summary_version: 0, gist: "{}" }).execute());
    expect(await snapshots.staleIds(10)).toEqual([id]);
    await snapshots.refresh(id);
    expect(JSON.parse((await snapshots.find(id)).gist)).toMatchObject({ name: "a", verdict: "running" });
    expect(await snapshots.staleIds(10)).toEqual([]);
  });

  test("refuses a newer store and leaves it as it is", async () => {
    const store = await ready();
    await store.database.run((db) =>
      db
        .insertInto("migrations")
        .values({ version: STORE_VERSION + 1 })
        .execute(),
    );
    await expect(open().database.prepare()).rejects.toThrow(/Upgrade Inspectdeck/);
    expect(await count(store, "migrations")).toBe(STORE_VERSION + 1);
  });

  test("pages and searches a collection, and joins its workloads", async () => {
    const { snapshots, collections } = await ready();
    const { id, addToken, deleteToken } = await collections.create("incident", now + HOUR);
    for (let i = 0; i < 52; i++) {
      await snapshots.create({
        dump: await dumpNamed(i % 2 ? "web" : "db_1"),
        expiresAt: now + 2 * HOUR,
        capturedAt: now - i,
        collectionId: id,
        note: i === 7 ? "After the DEPLOY" : undefined,
      });
    }
    const totalFor = async (q) => (await collections.page(id, { ...page, q })).total;
    expect([await totalFor(""), await totalFor("web deploy"), await totalFor("b_"), await totalFor("%")]).toEqual([
      52, 1, 26, 0,
    ]);
    expect(
      (await collections.page(id, { ...page, page: 2 })).snapshots.map(({ capturedAt }) => Date.parse(capturedAt)),
    ).toEqual([now - 50, now - 51]);
    expect(await collections.workloads(id)).toEqual([
      { workload: "db_1", snapshots: 26 },
      { workload: "web", snapshots: 26 },
    ]);
    expect(await collections.observations(id, "web")).toHaveLength(26);

    const brief = await snapshots.create({ dump: await dumpNamed("web"), expiresAt: now + HOUR / 2, collectionId: id });
    const capped = await snapshots.create({ dump: await dumpNamed("web"), expiresAt: null, collectionId: id });
    expect(capped.expiresAt).toBe(now + HOUR);
    await collections.setExpiry(id, deleteToken, null);
    expect([(await snapshots.find(brief.id)).expires_at, (await snapshots.find(capped.id)).expires_at]).toEqual([
      now + HOUR / 2,
      null,
    ]);

    await expect(collections.authorise(id, deleteToken, "add")).rejects.toMatchObject({ code: "forbidden" });
    await expect(collections.delete(id, addToken)).rejects.toMatchObject({ code: "forbidden" });
    await collections.delete(id, deleteToken);
    expect([await count(open(), "sources"), await count(open(), "sightings")]).toEqual([0, 0]);
  });
});

describe("the SQLite file", () => {
  const file = () => join(settings.dataDir, "inspectdeck.sqlite");
  const onDisk = () =>
    Buffer.concat(readdirSync(settings.dataDir).map((name) => readFileSync(join(settings.dataDir, name))));

  test("holds nothing of what has expired", async () => {
    const { snapshots } = await ready();
    await snapshots.create({ dump: await dumpNamed("a"), expiresAt: now + HOUR, title: "findable-title" });
    expect(onDisk().includes("findable-title")).toBe(true);
    now += 2 * HOUR;
    await snapshots.eraseExpired();
    expect(onDisk().includes("findable-title")).toBe(false);
  });

  test("is not written to while it is missing, and is used again when it is back", async () => {
    const { snapshots } = await ready();
    const create = async () => snapshots.create({ dump: await dumpNamed("a"), expiresAt: null });
    const { id } = await create();
    renameSync(file(), `${file()}.away`);
    await expect(create()).rejects.toMatchObject({ code: "unavailable" });
    renameSync(`${file()}.away`, file());
    expect((await snapshots.find(id)).id).toBe(id);
  });

  test.each(Array.from({ length: STORE_VERSION }, (_, i) => i + 1))("of version %i opens whole", async (version) => {
    copyFileSync(pathOf(`stores/v${version}.sqlite`), file());
    const { snapshot, collection, deleteToken } = jsonOf(`stores/v${version}.json`);
    const { snapshots, collections } = await ready();
    const row = await snapshots.find(snapshot);
    expect((await snapshots.dump(row)).containers).toMatchObject([{ name: "oom", settings: { memory: 16777216 } }]);
    expect(JSON.parse(unpack(await snapshots.packedSummaries(row)))).toMatchObject([{ verdict: "oom-killed" }]);
    expect(await collections.observations(collection, "shop/web")).toHaveLength(1);
    await snapshots.delete(snapshot, deleteToken);
  });
});
