import Database from "libsql";
import { spawnSync } from "node:child_process";
import { randomBytes } from "node:crypto";
import { readdirSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { lacksPostgres, newDatabase, POSTGRES, query } from "../fixtures/postgres";
import { inspectEntry } from "../lib/samples/inspect-entry";
import { api, expect, fixture, status, test, upload } from "./harness";

const entry = inspectEntry({ name: "web", env: { TOKEN: "fake-1x" } });
const bulky = (bytes) => inspectEntry({ name: "bulky", host: { Padding: randomBytes(bytes / 2).toString("hex") } });

async function expectProblem(pending, status, code) {
  const response = await pending;
  expect([response.status, response.headers.get("content-type")]).toEqual([status, "application/problem+json"]);
  const problem = await response.json();
  expect(problem).toMatchObject({ code, status, detail: expect.stringMatching(/\w+ \w+/) });
  return problem;
}

test("a snapshot is made, read, uploaded again and deleted", async ({ server }) => {
  const created = await upload(server.url, entry);
  const { id, url, deleteToken, expiresAt } = await created.json();
  expect([created.status, url]).toEqual([201, `${server.url}/s/${id}`]);
  expect(Math.round((Date.parse(expiresAt) - Date.now()) / 86_400_000)).toBe(30);

  const { containers } = await (await api(server, `v1/snapshots/${id}`)).json();
  expect(containers[0].env[0].value).toMatch(/^\[redacted-/);
  const again = await api(server, "v1/analyze", {
    method: "POST",
    body: await (await api(server, `v1/snapshots/${id}/source`)).text(),
  });
  expect((await again.json()).containers).toEqual(containers);

  const remove = (token) =>
    api(server, `v1/snapshots/${id}`, { method: "DELETE", headers: { "x-delete-token": token } });
  await expectProblem(remove("wrong"), 403, "forbidden");
  expect(await status(remove(deleteToken))).toBe(204);
  expect(await expectProblem(api(server, `v1/snapshots/${id}`), 404, "not-found")).toEqual(
    await expectProblem(api(server, `v1/snapshots/${"a".repeat(26)}`), 404, "not-found"),
  );
  expect(await status(api(server, "v1/snapshots"))).toBe(405);
});

test("a 30 MB upload comes back whole", async ({ server }) => {
  const dump = Array.from({ length: 3000 }, (_, i) =>
    inspectEntry({ name: `c${i}`, labels: { padding: `${i} `.repeat(1600) } }),
  );
  expect(JSON.stringify(dump).length).toBeGreaterThan(30e6);
  const { id } = await (await upload(server.url, dump)).json();
  const { sources } = await (await api(server, `v1/snapshots/${id}/source`)).json();
  expect(JSON.stringify(sources.map(({ documents }) => documents[0])) === JSON.stringify(dump)).toBe(true);
});

test("bad requests are refused with a cause", async ({ server }) => {
  await expectProblem(upload(server.url, ""), 400, "empty");
  await expectProblem(upload(server.url, "hello"), 400, "unreadable");
  await expectProblem(
    upload(server.url, "x", "", { "content-type": "multipart/form-data; boundary=b" }),
    400,
    "unreadable",
  );
  await expectProblem(
    upload(server.url, "x", "", { "content-type": "multipart/form-data boundary=b" }),
    400,
    "unreadable",
  );
  await expectProblem(upload(server.url, readFileSync(fixture("captured/other/image.json"))), 422, "not-a-container");
  await expectProblem(upload(server.url, entry, "?expires=soon"), 400, "bad-request");
  await expectProblem(api(server, "v1/compare", { method: "POST", body: JSON.stringify(entry) }), 400, "empty");
  await expectProblem(upload(server.url, entry, "", { origin: "http://elsewhere.example" }), 403, "forbidden");
  await expectProblem(upload(server.url, entry, "", { "sec-fetch-site": "cross-site" }), 403, "forbidden");
});

test("the OpenAPI document has every route", async ({ server }) => {
  const { paths } = await (await api(server, "v1/openapi.json")).json();
  const routes = readdirSync("app", { recursive: true }).filter(
    (file) => file.startsWith("api") && file.endsWith("route.ts") && !file.includes("..."),
  );
  const expected = routes.flatMap((file) =>
    [...readFileSync(join("app", file), "utf8").matchAll(/export const ([A-Z]+)/g)].map(
      ([, method]) => `${method.toLowerCase()} /${file.replace("/route.ts", "").replace(/\[(\w+)\]/g, "{$1}")}`,
    ),
  );
  expect(
    Object.entries(paths)
      .flatMap(([path, methods]) => Object.keys(methods).map((method) => `${method} ${path}`))
      .sort(),
  ).toEqual(expected.sort());
  const { properties } = paths["/api/v1/comparisons"].post.requestBody.content["multipart/form-data"].schema;
  expect(Object.keys(properties)).toEqual(expect.arrayContaining(["before", "after.note", "before.pins", "word"]));
});

test("the size limit holds while a body streams in", async ({ launch }) => {
  const server = await launch({ INSPECTDECK_MAX_UPLOAD_MB: "1" });
  await expectProblem(upload(server.url, bulky(1_100_000)), 413, "too-large");
  const body = new Blob([JSON.stringify(bulky(1_100_000))]).stream();
  await expectProblem(api(server, "v1/analyze", { method: "POST", body, duplex: "half" }), 413, "too-large");
  expect(await status(upload(server.url, entry))).toBe(201);
});

test("the rate limit believes a forwarded address only when it is told to", async ({ launch }) => {
  const from = (server, address) =>
    upload(server.url, entry, "", { "x-forwarded-for": address, "x-inspectdeck-peer": address });
  const direct = await launch({ INSPECTDECK_RATE_LIMIT: "1" });
  await from(direct, "192.0.2.1");
  const refused = await from(direct, "192.0.2.2");
  expect(Number(refused.headers.get("retry-after"))).toBeGreaterThan(0);
  await expectProblem(refused, 429, "rate-limited");

  const proxied = await launch({ INSPECTDECK_RATE_LIMIT: "1", INSPECTDECK_TRUSTED_PROXIES: "1" });
  expect([
    await status(from(proxied, "192.0.2.1")),
    await status(from(proxied, "192.0.2.2")),
    await status(from(proxied, "192.0.2.9, 192.0.2.2")),
  ]).toEqual([201, 201, 429]);
});

test("the upload token guards every POST, and links use the public address", async ({ launch }) => {
  const server = await launch({
    INSPECTDECK_UPLOAD_TOKEN: "let-me-in",
    INSPECTDECK_PUBLIC_URL: "https://inspect.example.com/",
  });
  for (const path of ["analyze", "compare", "export", "snapshots", "collections", "handoffs"])
    await expectProblem(api(server, `v1/${path}`, { method: "POST" }), 401, "unauthorized");
  const { url } = await (await upload(server.url, entry, "", { authorization: "Bearer let-me-in" })).json();
  expect(url).toMatch(/^https:\/\/inspect\.example\.com\/s\//);
});

test("a bad setting, a taken port or a newer store stops the server with the cause", async ({ launch }) => {
  await expect(launch({ INSPECTDECK_RATE_LIMIT: "many" })).rejects.toThrow(/INSPECTDECK_RATE_LIMIT must/);
  const server = await launch();
  await expect(launch(server.env)).rejects.toThrow(/PORT \d+ is already in use/);
  await server.stop("SIGINT");
  const file = join(server.env.INSPECTDECK_DATA_DIR, "inspectdeck.sqlite");
  new Database(file).exec("insert into migrations values (99); pragma wal_checkpoint(truncate)");
  const before = readFileSync(file);
  await expect(launch(server.env)).rejects.toThrow(/version 99.*Upgrade/);
  expect(readFileSync(file).equals(before)).toBe(true);
});

test("a full disk gives 503, and what fits is still taken", async ({ launch }) => {
  const server = await launch({}, "ulimit -f 4000");
  await expectProblem(upload(server.url, bulky(12_000_000), "?redact=false"), 503, "unavailable");
  expect(await status(upload(server.url, entry))).toBe(201);
});

test("on a disk that is full to the last byte, a link can be deleted to make room", async ({ launch }) => {
  test.skip(
    spawnSync("unshare", ["-rm", "mount", "-t", "tmpfs", "none", "/tmp"]).status !== 0,
    "needs to mount a small disk",
  );
  const mount = 'mount -t tmpfs -o size=24m none "$INSPECTDECK_DATA_DIR" && exec "$@"';
  const server = await launch({}, `exec unshare -rm sh -c '${mount}' sh "$@"`);
  const store = () => upload(server.url, bulky(4_000_000), "?redact=false");
  const links = [];
  for (let answer = await store(); answer.ok; answer = await store()) links.push(await answer.json());
  const filler = `/proc/${server.pid}/root${server.env.INSPECTDECK_DATA_DIR}/filler`;
  expect(() => writeFileSync(filler, Buffer.alloc(24 << 20, 1))).toThrow("ENOSPC");
  expect(links.length).toBeGreaterThan(3);
  for (const { id, deleteToken } of links.slice(0, 3))
    expect(
      await status(api(server, `v1/snapshots/${id}`, { method: "DELETE", headers: { "x-delete-token": deleteToken } })),
    ).toBe(204);
  expect(await status(store())).toBe(201);
});

test("a sender may choose the delete token, once", async ({ server }) => {
  const headers = { "x-delete-token": randomBytes(20).toString("hex") };
  const { id, deleteToken } = await (await upload(server.url, entry, "", headers)).json();
  expect(deleteToken).toBe(headers["x-delete-token"]);
  await expectProblem(upload(server.url, entry, "", headers), 400, "bad-request");
  await expectProblem(upload(server.url, entry, "", { "x-delete-token": "short" }), 400, "bad-request");
  expect(await status(api(server, `v1/snapshots/${id}`, { method: "DELETE", headers }))).toBe(204);
});

for (const store of ["SQLite", "PostgreSQL"]) {
  test.describe(store, () => {
    test.skip(store === "PostgreSQL" && lacksPostgres, "needs PostgreSQL");
    const settings = async () =>
      store === "SQLite"
        ? { INSPECTDECK_DATA_DIR: test.info().outputPath("data") }
        : { DATABASE_URL: await newDatabase() };

    test("every acknowledged link survives SIGKILL", async ({ launch }) => {
      const server = await launch(await settings());
      const acknowledged = [];
      const uploader = async () => {
        for (let i = 0; i < 200; i++) {
          const { id } = await (await upload(server.url, entry)).json();
          if (acknowledged.push(id) === 40) server.stop("SIGKILL");
        }
      };
      const outcomes = await Promise.allSettled(Array.from({ length: 6 }, uploader));
      expect(outcomes.map(({ status }) => status)).toEqual(Array(6).fill("rejected"));
      await server.stop("SIGKILL");
      const restarted = await launch(server.env);
      expect(
        new Set(await Promise.all(acknowledged.map((id) => status(api(restarted, `v1/snapshots/${id}`))))),
      ).toEqual(new Set([200]));
    });

    test("two servers that start at once serve each other's links", async ({ launch }) => {
      const shared = await settings();
      const servers = await Promise.all([launch(shared), launch(shared)]);
      for (const [i, server] of servers.entries()) {
        const { id } = await (await upload(server.url, entry)).json();
        expect(await (await fetch(`${servers[1 - i].url}/s/${id}`)).text()).toContain("Running since");
      }
    });

    test("a lost database gives 503, and service returns by itself", async ({ launch }) => {
      const server = await launch(await settings());
      const { id } = await (await upload(server.url, entry)).json();
      const { DATABASE_URL: url, INSPECTDECK_DATA_DIR: folder } = server.env;
      const name = url && new URL(url).pathname.slice(1);
      if (url)
        await query(POSTGRES, `alter database ${name} allow_connections false`).then(() =>
          query(POSTGRES, `select pg_terminate_backend(pid, 5000) from pg_stat_activity where datname = '${name}'`),
        );
      else renameSync(folder, `${folder}.away`);
      await expectProblem(api(server, "health"), 503, "unavailable");
      await expectProblem(upload(server.url, entry), 503, "unavailable");

      if (url) await query(POSTGRES, `alter database ${name} allow_connections true`);
      else renameSync(`${folder}.away`, folder);
      expect([
        await status(api(server, "health")),
        await status(api(server, `v1/snapshots/${id}`)),
        await status(upload(server.url, entry)),
      ]).toEqual([200, 200, 201]);
    });
  });
}
