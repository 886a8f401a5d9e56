// What the first release stored, opened by today's code. The SQLite files are in lib/server/store/store.test.ts.
import { readFileSync } from "node:fs";
import { gunzipSync } from "node:zlib";
import { lacksPostgres, newDatabase, query } from "../fixtures/postgres";
import { expect, fixture, home, open, region, rows, test } from "./harness";

const frozen = (name) => gunzipSync(readFileSync(fixture(`releases/1/${name}.gz`))).toString();
const expected = JSON.parse(readFileSync(fixture("releases/1/expected.json"), "utf8"));
const outline = ({ containers }) =>
  containers.map(({ name, format, state, env }) => ({
    name,
    format,
    exitCode: state.exitCode,
    variables: env?.length ?? null,
  }));

test("its PostgreSQL database opens whole, and its histories join new snapshots", async ({ launch, page }) => {
  test.skip(lacksPostgres, "needs PostgreSQL");
  const DATABASE_URL = await newDatabase();
  await query(DATABASE_URL, frozen("postgres.sql"));
  const { url } = await launch({ DATABASE_URL });
  const get = async (path) => (await fetch(`${url}/api/v1/${path}`)).json();

  const snapshot = await get(`snapshots/${expected.snapshot}`);
  expect(snapshot).toMatchObject({
    title: "Mixed",
    note: "größe",
    capturedAt: "2026-03-12T09:30:00.000Z",
    expiresAt: null,
  });
  expect(outline(snapshot)).toEqual(expected.containers);
  expect(await get(`snapshots/${expected.snapshot}/source`)).toEqual(JSON.parse(frozen("envelope.json")));
  const { key } = (await get(`snapshots/${expected.snapshot}/index`)).summaries.find(
    ({ format }) => format === "kubectl-describe",
  );
  expect(
    (await get(`snapshots/${expected.snapshot}/sources/${parseInt(key)}`)).documents[0].metadata.ownerReferences,
  ).toHaveLength(1);
  await page.goto(`${url}/s/${expected.snapshot}?c=${key}`);
  await expect(page.getByText("from kubectl describe")).toBeVisible();

  const body = readFileSync(fixture("incidents/cluster/healthy/get.json.gz"));
  const sameNamespace = gunzipSync(body)
    .toString()
    .replace(/"shop-\d+"/g, '"shop-1"');
  await fetch(`${url}/api/v1/collections/${expected.collection}/snapshots`, {
    method: "POST",
    body: sameNamespace,
    headers: { "x-add-token": expected.addToken },
  });
  const { workloads } = await get(`collections/${expected.collection}/workloads`);
  expect(Object.fromEntries(workloads.map(({ workload, snapshots }) => [workload, snapshots]))).toMatchObject({
    "shop-1/api/api": 3,
    "edge/api/app": 1,
    "edge/api-https/app": 1,
    "shop/web": 1,
  });
  const headers = { "x-delete-token": expected.deleteToken };
  expect((await fetch(`${url}/api/v1/snapshots/${expected.snapshot}`, { method: "DELETE", headers })).status).toBe(204);
});

test("its downloaded envelope opens whole", async ({ server, page }) => {
  const analysis = await (
    await fetch(`${server.url}/api/v1/analyze`, { method: "POST", body: frozen("envelope.json") })
  ).json();
  expect(outline(analysis)).toEqual(expected.containers);
  expect(analysis.notices).toEqual(JSON.parse(frozen("envelope.json")).notices);
  await open(page, "releases/1/envelope.json.gz");
  await expect(page.getByText(`${expected.containers.length} containers`).first()).toBeVisible();
});

test("its browser library opens whole, with its tokens and histories", async ({ page }) => {
  const library = JSON.parse(frozen("library.json"));
  await page.goto("/icon.svg");
  await page.evaluate(
    ({ version, items, dumps }) =>
      new Promise((resolve) => {
        const request = indexedDB.open("inspectdeck", version);
        request.onupgradeneeded = () => {
          const [itemStore, dumpStore] = [
            request.result.createObjectStore("items", { keyPath: "id" }),
            request.result.createObjectStore("dumps"),
          ];
          for (const item of items) itemStore.put(item);
          for (const [id, dump] of Object.entries(dumps))
            dumpStore.put({ ...dump, sources: new Blob([dump.sources]) }, id);
        };
        request.onsuccess = () => resolve(request.result.close());
      }),
    library,
  );
  await home(page);
  await expect(rows(page, "Snapshots")).toHaveCount(library.items.length);
  await page.getByRole("link", { name: "twin-a and 33 more" }).click();
  await page.waitForURL(/local/);
  await expect(page.getByText(`${expected.containers.length} containers`).first()).toBeVisible();
  await page.goto(`${page.url()}?c=0`);
  await expect(region(page, "Verdict")).toBeVisible();

  await page.goto("/history");
  await expect(page.getByRole("link", { name: "edge/api-https/app" })).toBeVisible();
  await page.getByRole("link", { name: "shop-1/api/api" }).click();
  await expect(rows(page, "Snapshots of this workload")).toHaveCount(2);
  const tokens = (items) => items.map(({ id, deleteToken, addToken }) => [id, deleteToken, addToken]);
  const kept = await page.evaluate(
    () =>
      new Promise(
        (resolve) =>
          (indexedDB.open("inspectdeck").onsuccess = ({ target }) =>
            (target.result.transaction("items").objectStore("items").getAll().onsuccess = (got) =>
              resolve(got.target.result))),
      ),
  );
  expect(tokens(kept)).toEqual(tokens(library.items));
});
