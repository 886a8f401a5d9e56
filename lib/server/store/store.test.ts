import { copyFileSync, mkdtempSync, readdirSync, readFileSync, renameSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterEach, beforeEach, describe, expect, test } from "vitest";
import { jsonOf, pathOf, read, readJson } from "@/fixtures/helpers";
import { lacksPostgres, newDatabase } from "@/fixtures/postgres";
import { inspectEntry } from "@/lib/samples/inspect-entry";
import { derive, packSnapshot, unpack, unpackSnapshot } from "./encoding";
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
const add = (snapshots, { dump, ...more }) => snapshots.create({ ...packSnapshot(dump, more), ...more });
const count = async ({ database }, table) =>
  (await database.read((db) => db.selectFrom(table).selectAll().execute())).length;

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
    const { id } = await add((await ready()).snapshots, { dump, expiresAt: null, title: "größe 大" });
    const { snapshots } = open();
    const row = await snapshots.find(id);
    expect(row.title).toBe("größe 大");
    expect(unpackSnapshot(await snapshots.stored(row))).toMatchObject({ sources: dump.sources, notices: dump.notices });
  });

  test("deletes only with the token, which it does not store", async () => {
    const store = await ready();
    const { id, deleteToken } = await add(store.snapshots, { dump: await dumpNamed("a"), expiresAt: null });
    expect(JSON.stringify(await store.snapshots.find(id))).not.toContain(deleteToken);
    await expect(store.snapshots.delete(id, "wrong")).rejects.toMatchObject({ code: "forbidden" });
    await store.snapshots.delete(id, deleteToken);
    await expect(store.snapshots.find(id)).rejects.toMatchObject({ code: "not-found" });
    expect(await count(store, "sources")).toBe(0);
  });

  test("expires, extends and erases", async () => {
    const store = await ready();
    const create = async () => add(store.snapshots, { dump: await dumpNamed("a"), expiresAt: now + HOUR });
    const [short, extended] = [await create(), await create()];
    await store.snapshots.setExpiry(extended.id, extended.deleteToken, now + 3 * HOUR);
    now += 2 * HOUR;
    await expect(store.snapshots.find(short.id)).rejects.toMatchObject({ code: "not-found" });
    expect(await store.snapshots.eraseExpired()).toBe(1);
    expect([await count(store, "sources"), await count(store, "summaries")]).toEqual([1, 1]);
  });

  test("keeps to the quota, and stores nothing of what it refuses", async () => {
    const store = await ready({ quotaBytes: 2500 });
    await add(store.snapshots, { dump: await dumpNamed("a"), expiresAt: null });
    await expect(add(store.snapshots, { dump: await dumpNamed("b"), expiresAt: null })).rejects.toMatchObject({
      code: "unavailable",
      message: expect.stringContaining("quota"),
    });
    expect(await count(store, "snapshots")).toBe(1);
  });

  test("makes stale summaries again", async () => {
    const { snapshots, database } = await ready();
    const { id } = await add(snapshots, { dump: await dumpNamed("a"), expiresAt: null });
    await database.read((db) => db.updateTable("snapshots").set({ summary_version: 0, gist: "{}" }).execute());
    const [row] = await snapshots.stale(10);
    await snapshots.replaceDerived(row, derive(unpackSnapshot(await snapshots.stored(row)), row, false));
    expect(JSON.parse((await snapshots.find(id)).gist)).toMatchObject({ name: "a", verdict: "running" });
    expect(await snapshots.stale(10)).toEqual([]);
  });

  test("refuses a newer store and leaves it as it is", async () => {
    const store = await ready();
    await store.database.read((db) =>
      db
        .insertInto("migrations")
        .values({ version: STORE_VERSION + 1 })
        .execute(),
    );
    await expect(open().database.prepare()).rejects.toThrow(/Upgrade Inspectdeck/);
    expect(await count(store, "migrations")).toBe(STORE_VERSION + 1);
  });

  test("a snapshot ends when its maker chose, or with its collection if that is sooner", async () => {
    const { snapshots, collections } = await ready();
    const { id: collectionId, deleteToken } = await collections.create("incident", now + HOUR);
    const choices = [
      { expiresAt: null },
      { expiresAt: now + 2 * HOUR },
      { expiresAt: now + 2 * HOUR, isDefaultExpiry: true },
    ];
    const dump = await dumpNamed("a");
    const added = await Promise.all(choices.map((choice) => add(snapshots, { dump, collectionId, ...choice })));
    const hoursAfter = async (expiresAt) => {
      await collections.setExpiry(collectionId, deleteToken, expiresAt);
      const rows = await Promise.all(added.map(({ id }) => snapshots.find(id)));
      return rows.map(({ expires_at }) => expires_at && (expires_at - now) / HOUR);
    };
    expect(await hoursAfter(null)).toEqual([null, 2, null]);
    expect(await hoursAfter(now + HOUR)).toEqual([1, 1, 1]);
    expect(await hoursAfter(now + 3 * HOUR)).toEqual([3, 2, 3]);
  });

  test("adding to a collection takes turns with changing its expiry and with deleting it", async () => {
    const [one, other] = [await ready(), open()];
    const dump = await dumpNamed("a");
    for (let round = 0; round < 15; round++) {
      const { id: collectionId, deleteToken } = await one.collections.create("incident", now + HOUR);
      const adds = () => Array.from({ length: 8 }, () => add(one.snapshots, { dump, collectionId, expiresAt: null }));
      await Promise.all([other.collections.setExpiry(collectionId, deleteToken, null), ...adds()]);
      const { snapshots } = await one.collections.page(collectionId, page);
      expect(snapshots.map(({ expiresAt }) => expiresAt)).toEqual(Array(8).fill(null));

      const outcomes = await Promise.allSettled([other.collections.delete(collectionId, deleteToken), ...adds()]);
      expect(outcomes.filter(({ reason }) => reason && reason.code !== "not-found")).toEqual([]);
      expect(await count(one, "snapshots")).toBe(0);
    }
  });

  test("pages and searches a collection, and joins its workloads", async () => {
    const { snapshots, collections } = await ready();
    const { id, addToken, deleteToken } = await collections.create("incident", now + HOUR);
    for (let i = 0; i < 52; i++) {
      await add(snapshots, {
        dump: await dumpNamed(i % 2 ? "web" : "db_1"),
        expiresAt: null,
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

    const brief = await add(snapshots, { dump: await dumpNamed("web"), expiresAt: now + HOUR / 2, collectionId: id });
    const capped = await add(snapshots, { dump: await dumpNamed("web"), expiresAt: null, collectionId: id });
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
    await add(snapshots, { dump: await dumpNamed("a"), expiresAt: now + HOUR, title: "findable-title" });
    expect(onDisk().includes("findable-title")).toBe(true);
    now += 2 * HOUR;
    await snapshots.eraseExpired();
    expect(onDisk().includes("findable-title")).toBe(false);
  });

  test("is not written to while it is missing, and is used again when it is back", async () => {
    const { snapshots } = await ready();
    const create = async () => add(snapshots, { dump: await dumpNamed("a"), expiresAt: null });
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
    expect(unpackSnapshot(await snapshots.stored(row)).containers).toMatchObject([
      { name: "oom", settings: { memory: 16777216 } },
    ]);
    expect(JSON.parse(unpack(await snapshots.packedSummaries(row)))).toMatchObject([{ verdict: "oom-killed" }]);
    expect(await collections.observations(collection, "shop/web")).toHaveLength(1);
    await add(snapshots, { dump: await dumpNamed("a"), expiresAt: null });
    await snapshots.delete(snapshot, deleteToken);
  });
});
