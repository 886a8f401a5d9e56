import { readFileSync } from "node:fs";
import { cli, expect, fixture, test, upload } from "./harness";

const DUMP = readFileSync(fixture("captured/docker/oom/inspect.json"));
const hoursLeft = ({ expiresAt }) => Math.round((Date.parse(expiresAt) - Date.now()) / 3_600_000);

test("no link outlasts INSPECTDECK_MAX_EXPIRY, however it is made or extended", async ({ launch }) => {
  const { url } = await launch({ INSPECTDECK_MAX_EXPIRY: "1d" });
  const send = async (path, method, headers) => (await fetch(`${url}/api/v1/${path}`, { method, headers })).json();
  const made = await (await upload(url, DUMP, "?expires=never")).json();
  const collection = await send("collections?name=x&expires=never", "POST");
  const extended = (kind, { id, deleteToken }) =>
    send(`${kind}/${id}?expires=30d`, "PATCH", { "x-delete-token": deleteToken });
  const short = await (await upload(url, DUMP, "?expires=1h")).json();
  expect(
    [made, collection, await extended("snapshots", made), await extended("collections", collection), short].map(
      hoursLeft,
    ),
  ).toEqual([24, 24, 24, 24, 1]);
});

test("the operator lists what is stored, and deletes a link without its token", async ({ launch }) => {
  const { url, env } = await launch();
  const made = await (await upload(url, DUMP, "?title=lost")).json();
  expect((await cli(["store", "list"], { env })).stdout).toMatch(new RegExp(`^ID .*\n${made.id} +snapshot .* lost\n$`));
  expect((await cli(["store", "delete", made.url], { env })).status).toBe(0);
  expect((await fetch(made.url)).status).toBe(404);
  expect((await cli(["store", "delete", made.url], { env })).status).toBe(2);
});

test("metrics are off by default, and count without naming", async ({ launch, server }) => {
  expect((await fetch(`${server.url}/metrics`)).status).toBe(404);
  const { url } = await launch({ INSPECTDECK_METRICS: "true" });
  const { id } = await (await upload(url, DUMP, "?title=checkout")).json();
  await fetch(`${url}/api/v1/snapshots/${id}`);
  const text = await (await fetch(`${url}/metrics`)).text();
  expect(text).toContain('inspectdeck_request_duration_seconds_count{method="POST",route="snapshots",status="201"} 1');
  expect(text).toMatch(/^inspectdeck_snapshots 1$/m);
  expect(text).not.toMatch(new RegExp(`${id}|checkout|busybox`));
});

test("a public URL with a path stops the start, and a wrong token names its flag", async ({ launch }) => {
  const started = await cli(["serve"], { env: { INSPECTDECK_PUBLIC_URL: "https://tools.example.com/inspect" } });
  expect(started).toMatchObject({
    status: 2,
    stderr: expect.stringContaining("INSPECTDECK_PUBLIC_URL must have no path"),
  });
  const { url } = await launch({ INSPECTDECK_UPLOAD_TOKEN: "right" });
  const { stderr } = await cli(["share", "captured/docker/oom/inspect.json", "--server", url, "--token", "wrong"]);
  expect(stderr).toMatch(/missing or wrong.*--token/s);
});
