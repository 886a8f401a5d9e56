import { packTar } from "modern-tar";
import { chmodSync, readdirSync, readFileSync } from "node:fs";
import { connect } from "node:net";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { gzipSync } from "node:zlib";
import pg from "pg";
import { inspectEntry } from "../lib/samples/inspect-entry";
import { api, expect, status, test, upload } from "./harness";
import { holdSqlite, ownStore } from "./stores";

const entry = inspectEntry({ name: "web" });
const share = async (server, query?) => (await upload(server.url, entry, query)).json();
const remove = (server, { id, deleteToken }) =>
  api(server, `v1/snapshots/${id}`, { method: "DELETE", headers: { "x-delete-token": deleteToken } });
const opens = (server, { id }) => status(api(server, `v1/snapshots/${id}`));
const within = (seconds) => ({ signal: AbortSignal.timeout(seconds * 1000) });
const post = (server, init) => api(server, "v1/snapshots", { method: "POST", body: JSON.stringify(entry), ...init });

async function expectService(server, other, old) {
  expect(await status(api(server, "health"))).toBe(200);
  expect(await status(remove(server, old))).toBe(204);
  const made = await share(server);
  const collection = await (await api(server, "v1/collections?name=a", { method: "POST" })).json();
  for (const reader of [server, other]) {
    expect([
      await opens(reader, old),
      await opens(reader, made),
      await status(api(reader, `v1/collections/${collection.id}`)),
    ]).toEqual([404, 200, 200]);
  }
}

for (const kind of ["SQLite", "PostgreSQL"]) {
  test(`while ${kind} stands still every request is refused in time, and afterwards a yes is a yes`, async ({
    launch,
  }) => {
    const store = await ownStore(kind);
    try {
      const [server, other] = [await launch(store.settings), await launch(store.settings)];
      const old = await share(server);
      const resume = await store.halt();
      const refused = await Promise.all(Array.from({ length: 12 }, () => post(server, within(15))));
      expect(refused.map(({ status }) => status)).toEqual(Array(12).fill(503));
      expect((await refused[0].json()).detail).toContain("Nothing was changed");

      const health = api(server, "health", within(5));
      const first = await Promise.race([
        health.then(() => "health"),
        sleep(200)
          .then(() => fetch(server.url))
          .then(() => "page"),
      ]);
      expect([first, await status(health)]).toEqual(["page", 503]);
      await resume();
      await expectService(server, other, old);
    } finally {
      await store.stop();
    }
  });
}

test("a write whose commit got no answer is not said to have changed nothing", async ({ launch }) => {
  const store = await ownStore("PostgreSQL");
  const client = new pg.Client(store.settings.DATABASE_URL).on("error", () => {});
  try {
    const server = await launch(store.settings);
    await client.connect();
    // A deferred trigger runs as part of the commit.
    await client.query(`
      create function slow() returns trigger language plpgsql as 'begin perform pg_sleep(9); return null; end';
      create constraint trigger slow after insert on collections initially deferred for each row execute function slow()`);
    const response = await api(server, "v1/collections?name=a", { method: "POST" });
    expect([response.status, (await response.json()).detail]).toEqual([
      503,
      expect.stringContaining("not known whether"),
    ]);
  } finally {
    await store.stop();
  }
});

test("a backup that reads SQLite holds up no write, and what was deleted meanwhile is erased after it", async ({
  launch,
}) => {
  const server = await launch();
  const folder = server.env.INSPECTDECK_DATA_DIR;
  const [old, next] = [await share(server, "?title=findable-title"), await share(server)];
  const release = await holdSqlite(folder, "begin; select count(*) from snapshots");
  const headers = { "x-delete-token": old.deleteToken };
  expect(await status(api(server, `v1/snapshots/${old.id}`, { method: "DELETE", headers, ...within(5) }))).toBe(204);
  expect([await status(post(server, within(5))), await opens(server, old)]).toEqual([201, 404]);
  await release();
  await remove(server, next);
  for (const name of readdirSync(folder))
    expect(readFileSync(join(folder, name)).includes("findable-title")).toBe(false);
});

test("a SQLite file that was read-only at the start is written to once it may be", async ({ launch }) => {
  const first = await launch();
  const old = await share(first);
  await first.stop();
  const file = join(first.env.INSPECTDECK_DATA_DIR, "inspectdeck.sqlite");
  chmodSync(file, 0o444);
  // Root may write to any file until it gives that right up.
  const server = await launch(
    first.env,
    process.getuid() === 0 ? 'set -- setpriv --bounding-set=-dac_override "$@"' : "",
  );
  const refused = await post(server, {});
  expect([refused.status, (await refused.json()).detail]).toEqual([503, expect.stringContaining("read-only")]);
  expect([await status(api(server, "health")), await opens(server, old)]).toEqual([503, 200]);
  chmodSync(file, 0o644);
  await expect.poll(() => status(api(server, "health"))).toBe(200);
  await expectService(server, server, old);
});

test("stalled large uploads leave room for small ones, and are refused after a while", async ({ launch }) => {
  const server = await launch({
    INSPECTDECK_MAX_UPLOAD_MB: "1",
    NODE_OPTIONS: `--import=${new URL("fast-clock.js", import.meta.url)}`,
  });
  const size = 2 ** 20;
  const answers = Array.from({ length: 10 }, () => {
    const socket = connect(Number(server.env.PORT), "127.0.0.1");
    socket.write(
      `POST /api/v1/analyze HTTP/1.1\r\nHost: a\r\nConnection: close\r\nContent-Length: ${size}\r\n\r\n${" ".repeat(size - 1)}`,
    );
    return socket.toArray().then(String);
  });
  const large = () => status(upload(server.url, JSON.stringify(entry).padEnd(size / 2)));
  await sleep(1000);
  expect([await large(), await status(upload(server.url, entry))]).toEqual([503, 201]);
  for (const answer of await Promise.all(answers)) expect(answer).toMatch(/^HTTP\/1.1 400[^]*stalled for 20 s/);
  expect(await large()).toBe(201);
});

test("too many parts or archive entries are refused with the limit", async ({ server }) => {
  const part = '--b\r\nContent-Disposition: form-data; name="file"; filename="a"\r\n\r\n\r\n';
  const parts = await upload(server.url, `${part.repeat(100_000)}--b--\r\n`, "", {
    "content-type": 'multipart/form-data; boundary="b"',
  });
  expect([parts.status, (await parts.json()).detail]).toEqual([413, expect.stringContaining("5,000 parts")]);

  const header = (await packTar([{ header: { name: "a", size: 0 } }])).subarray(0, 512);
  const entries = await upload(server.url, gzipSync(Buffer.alloc(512 * 110_000, header)));
  expect([entries.status, (await entries.json()).detail]).toEqual([413, expect.stringContaining("100,000 entries")]);
});
