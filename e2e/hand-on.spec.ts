import Database from "libsql";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { gunzipSync } from "node:zlib";
import { button, cli, expect, fixture, home, open, region, rows, share, tab, test, upload } from "./harness";

const INCIDENT = "incidents/host/wrong-password.tar.gz";
const SIDES = ["captured/compose/before.json", "captured/compose/after.json"];
const idOf = (link) => /(?:\/s\/|a=)(\w+)/.exec(link)[1];
const sourceOf = (link) => fetch(`${new URL(link).origin}/api/v1/snapshots/${idOf(link)}/source`);

async function pin(page, opener, text) {
  await opener.click();
  await page.getByRole("textbox", { name: "Note" }).fill(text);
  await page.keyboard.press("Enter");
  await expect(page.getByRole("note").filter({ hasText: text.slice(0, 10) })).toBeVisible();
}

test("a link carries the cause, its quoted lines and the pinned notes, and makes a ticket", async ({
  page,
  teammate,
}) => {
  await open(page, INCIDENT);
  await pin(page, button(page, "Pin a note"), "Rotated on Friday, password=fake-typed-1x");
  await rows(page, "Workloads").getByRole("link", { name: "shop-api-1" }).click();
  await tab(page, "Env");
  await pin(page, page.getByLabel("Pin a note: Variable POOL_SIZE"), "This one is fine");
  await page.keyboard.press("u");
  // Until then, Share is the button of the page that is being left.
  await region(page, "Problems").waitFor();
  await page.context().grantPermissions(["clipboard-read", "clipboard-write"]);
  await button(page, "Copy for a ticket").click();
  await expect.poll(() => page.evaluate(() => navigator.clipboard.readText())).toMatch(/Friday, password=.\[redacted/);
  const link = await share(page, () =>
    expect(page.getByRole("group", { name: "Log lines that go" })).toContainText("NOAUTH"),
  );
  expect(await (await sourceOf(link)).text()).not.toContain("Ready to accept");

  await teammate.goto(link);
  await expect(region(teammate, "Problems")).toContainText(/Credentials refused.*Rotated on Friday, password=removed/);
  await teammate.context().grantPermissions(["clipboard-read", "clipboard-write"]);
  const copied = async (control) => {
    await control.click();
    await expect(control).toContainText("Copied");
    return teammate.evaluate(() => navigator.clipboard.readText());
  };
  const ticket = await copied(teammate.getByRole("button", { name: "Copy for a ticket" }));
  expect(ticket).toMatch(
    new RegExp(`^\\*\\*Cause: Credentials refused[^]*NOAUTH[^]*Fix:[^]*Note:.*Rotated on Friday[^]*${link}\n$`),
  );
  expect(ticket.split("\n").length).toBeLessThan(15);
  await teammate.goto(await copied(teammate.getByLabel("Copy the link to the note on Variable POOL_SIZE")));
  await expect(teammate.locator("tr[aria-current]")).toContainText(/POOL_SIZE.*This one is fine/);
});

test("an anonymised link has the same cause and none of the names, and its maker can look them up", async ({
  page,
  teammate,
}) => {
  await open(page, "incidents/cluster/node-down/cluster-info-dump.tar.gz");
  const link = await share(page, async () => {
    await page.getByLabel("Anonymise for outsiders").check();
    await page.getByLabel("Other words to anonymise").fill("shop");
  });
  expect((await (await sourceOf(link)).text()) + (await (await fetch(link)).text())).not.toMatch(
    /node-[12]|10\.0\.0\.1|registry\.example|shop/i,
  );
  await teammate.goto(link);
  const [standIn] = /anonhost\d/.exec(
    await region(teammate, "Problems")
      .getByText(/kubelet of the node/)
      .innerText(),
  );
  await button(teammate, "Link").click();
  await expect(teammate.getByText("Only its maker")).toBeVisible();
  await expect(teammate.getByText("pseudonyms")).toHaveCount(0);

  await page.goto(link);
  await button(page, "Link").click();
  await page.getByText(/\d+ pseudonyms/).click();
  await page.getByLabel("Look up a value").fill(standIn);
  await expect(rows(page, "Pseudonyms")).toHaveText([`${standIn}node-2`]);
});

test("nothing of an encrypted link's dump or key reaches the server, and a changed byte is refused", async ({
  page,
  teammate,
  browser,
  launch,
}) => {
  const server = await launch({ INSPECTDECK_METRICS: "true" });
  const seen = [];
  for (const each of [page, teammate])
    await each.context().route("**/*", (route, request) => {
      seen.push(request.url(), JSON.stringify(request.headers()), request.postData() ?? "");
      return route.continue();
    });
  await home(page, server.url);
  await page.getByLabel("Dumps to open").setInputFiles(fixture(INCIDENT));
  await pin(page, button(page, "Pin a note"), "a-private-remark");
  const link = await share(page, () => page.getByLabel("Encrypt").check());
  const [bare, key] = link.split("#key=");

  await teammate.goto(link);
  await expect(region(teammate, "Problems")).toContainText(/Credentials refused.*a-private-remark/);
  await tab(teammate, "Map");
  await teammate.locator(".react-flow__node").first().click();
  await rows(teammate, "Connections").getByRole("link").first().click();
  await tab(teammate, "Env");
  expect(teammate.url()).toContain(`key=${key}`);
  await teammate.reload();
  await expect(region(teammate, "Variables")).toContainText("PATH");

  const folder = server.env.INSPECTDECK_DATA_DIR;
  const database = new Database(join(folder, "inspectdeck.sqlite"));
  const bodies = ["sources", "summaries", "file_lists"].flatMap((table) =>
    database
      .prepare(`select body from ${table}`)
      .all()
      .map(({ body }) => gunzipSync(Buffer.from(body)).toString()),
  );
  const { ciphertext } = JSON.parse(bodies[0]);
  const everything = [
    ...seen,
    ...bodies,
    Buffer.from(ciphertext, "base64url").toString("latin1"),
    ...readdirSync(folder).map((file) => readFileSync(join(folder, file), "latin1")),
    server.output(),
    await (await fetch(bare)).text(),
    await (await fetch(`${server.url}/metrics`)).text(),
  ].join("\n");
  expect(everything).toContain("inspectdeckEncrypted");
  for (const text of [key, "shop-worker", "shop on", "NOAUTH", "a-private-remark", "registry.example"])
    expect(everything.includes(text), text).toBe(false);

  const stranger = await browser.newPage();
  await stranger.goto(bare);
  await expect(stranger.getByText("has lost the key")).toBeVisible();
  await stranger.evaluate((key) => (location.hash = `key=${key}`), key);
  await expect(region(stranger, "Problems")).toBeVisible();
  const changed = ciphertext.slice(0, 99) + (ciphertext[99] === "A" ? "B" : "A") + ciphertext.slice(100);
  const { url } = await (
    await upload(server.url, { inspectdeckEncrypted: 1, ciphertext: changed }, "?encrypted=true")
  ).json();
  await stranger.goto(`${url}#key=${key}`);
  await expect(stranger.getByText("what the server holds was changed")).toBeVisible();
  database.close();
});

test("the command line encrypts and anonymises too", async ({ page, server }) => {
  const { stdout } = await cli([
    "share",
    INCIDENT,
    "--server",
    server.url,
    "--encrypt",
    "--anonymize",
    "--quoted-logs",
  ]);
  await page.goto(stdout.trim());
  await expect(page.getByRole("heading", { level: 1 })).toHaveText("anonname1 on anonhost1");
  await expect(region(page, "Problems")).toContainText("Credentials refused");
});

for (const isEncrypted of [false, true]) {
  test(`a comparison is one link, with its note, extended and deleted as one${isEncrypted ? ", also encrypted" : ""}`, async ({
    page,
    teammate,
    server,
  }) => {
    await open(page, ...SIDES);
    await pin(page, page.getByLabel("Pin a note: Change of Memory limit"), "Halved by mistake");
    const link = await share(page, () => page.getByLabel("Encrypt").setChecked(isEncrypted));
    await teammate.goto(link);
    await expect(rows(teammate, "Changes").filter({ hasText: "Memory limit" })).toContainText("Halved by mistake");
    await home(page);
    await expect(rows(page, "Snapshots")).toHaveCount(3);
    await rows(page, "Snapshots").getByRole("link", { name: /↔/ }).click();
    await button(page, "Link").click();
    await page.getByLabel("From now").selectOption("never");
    await button(page, "Set the expiry").click();
    const indexes = () =>
      Promise.all(
        ["a", "b"].map(async (side) =>
          (await fetch(`${server.url}/api/v1/snapshots/${new URL(link).searchParams.get(side)}/index`)).json(),
        ),
      );
    await expect.poll(indexes).toMatchObject([{ expiresAt: null }, { expiresAt: null }]);
    await button(page, "Delete").dblclick();
    expect(await indexes()).toMatchObject([{ expiresAt: null }, { expiresAt: null }]);
    await button(page, "Really delete it for everyone").click();
    await expect.poll(indexes).toMatchObject([{ status: 404 }, { status: 404 }]);
  });
}

test("Share with the server down gives the reason, a download, and a retry that works", async ({
  page,
  launch,
  problems,
}) => {
  const server = await launch();
  await home(page, server.url);
  await page.getByLabel("Dumps to open").setInputFiles(fixture("captured/docker/secrets/inspect.json"));
  await region(page, "Verdict").waitFor();
  await server.stop();
  await button(page, "Share").click();
  await expect(page.getByRole("dialog")).toContainText("Check that the server runs");
  const [file] = await Promise.all([page.waitForEvent("download"), button(page, "Download it redacted").click()]);
  const text = readFileSync(await file.path(), "utf8");
  expect([text.includes("[redacted-"), text.includes("fake-")]).toEqual([true, false]);
  await launch(server.env);
  await button(page, "Try again").click();
  await button(page, "Create the link").click();
  await expect(page.getByRole("textbox", { name: "Link" })).toHaveValue(/\/s\//);
  problems.splice(0, Infinity, ...problems.filter((problem) => !/Failed to load chunk/.test(problem)));
});

test("a proxy's own page is a plain message, and Escape during an upload leaves no link", async ({ page, server }) => {
  await open(page, "captured/docker/oom/inspect.json");
  await page.route("**/api/v1/snapshots?*", (route) =>
    route.fulfill({ contentType: "text/html", body: "<h1>Sign in</h1>" }),
  );
  await button(page, "Share").click();
  await button(page, "Create the link").click();
  await expect(page.getByRole("dialog")).toContainText("A proxy may have put a page of its own");
  await page.unrouteAll();

  const stored = async () => JSON.parse((await cli(["store", "list", "--json"], { env: server.env })).stdout).length;
  const before = await stored();
  const held = new Promise((resolve) => page.route("**/api/v1/snapshots?*", resolve));
  await button(page, "Create the link").click();
  const route = await held;
  await page.keyboard.press("Escape");
  await route.continue().catch(() => {});
  await page.waitForTimeout(1500);
  await expect.poll(stored).toBe(before);
});

test("a link that is stored after its page has gone turns up in the library, and can be deleted", async ({ page }) => {
  await open(page, "captured/docker/oom/inspect.json");
  const held = new Promise((resolve) => page.route("**/api/v1/snapshots?*", resolve));
  await button(page, "Share").click();
  await button(page, "Create the link").click();
  // As a proxy does that has taken the whole body.
  const request = (await held).request();
  await home(page);
  const { url } = await (
    await fetch(request.url(), { method: "POST", headers: request.headers(), body: request.postDataBuffer() })
  ).json();
  await expect(page.locator(`a[href="${new URL(url).pathname}"]`)).toBeVisible();
  await page.goto(url);
  await button(page, "Link").click();
  await button(page, "Delete").click();
  await button(page, "Really delete it for everyone").click();
  await expect.poll(async () => (await fetch(url)).status).toBe(404);
});

test("leaving out the culprit warns, invents no cause, and keeps its note back", async ({ page, teammate }) => {
  await open(page, "incidents/host/cache-out-of-memory.tar.gz");
  await pin(page, page.getByLabel("Pin a note: Workload shop-cache-1"), "About the cache");
  await pin(page, page.getByLabel("Pin a note: Workload shop-api-1"), "About the api");
  const link = await share(page, async () => {
    await page.getByText("containers will be shared").click();
    await page.getByLabel("shop-cache-1", { exact: true }).uncheck();
    await expect(page.getByText(/the link will not show the cause.*shop-cache-1/)).toBeInViewport();
  });
  await teammate.goto(link);
  await expect(region(teammate, "Problems")).toContainText(
    "No cause of failure was found Only some containers were shared",
  );
  await expect(region(teammate, "Pinned notes")).toHaveText("Workload shop-api-1About the api");
});

test("a downloaded comparison opens as that comparison, with its note", async ({ page, teammate, server }) => {
  await open(page, ...SIDES);
  await pin(page, page.getByLabel(/^Pin a note/).first(), "This is the one");
  await button(page, "Share").click();
  const [file] = await Promise.all([page.waitForEvent("download"), button(page, "Download instead").click()]);
  await home(teammate, server.url);
  await teammate.getByLabel("Dumps to open").setInputFiles(await file.path());
  await teammate.waitForURL(/\/compare/);
  await expect(teammate.getByRole("note")).toContainText("This is the one");
  await expect(teammate.getByRole("heading", { level: 1 })).toHaveText(
    await page.getByRole("heading", { level: 1 }).textContent(),
  );
});

test("the command line and the API send the lines that the cause rests on", async ({ server }) => {
  const { stdout } = await cli(["share", "--server", server.url, INCIDENT]);
  const { url } = await (await upload(server.url, readFileSync(fixture(INCIDENT)))).json();
  for (const link of [stdout.trim(), url]) {
    const { causes } = await (await fetch(`${server.url}/api/v1/snapshots/${idOf(link)}`)).json();
    expect(causes).toMatchObject([{ code: "credentials-refused", confidence: "proven" }]);
  }
  const without = await cli(["redact", "--no-logs", INCIDENT]);
  expect([without.stdout.includes("NOAUTH"), without.stderr]).toEqual([
    false,
    expect.stringContaining("Credentials refused"),
  ]);
});

test("the library moves to another browser with its dumps and tokens", async ({ page, teammate, server }) => {
  await open(page, INCIDENT);
  const link = await share(page, () => page.getByLabel("Encrypt").check());
  await home(page);
  const [file] = await Promise.all([page.waitForEvent("download"), button(page, "Export the library").click()]);
  await home(teammate, server.url);
  await teammate.getByLabel("Library to import").setInputFiles(fixture(INCIDENT));
  await expect(teammate.getByText("not a library that Inspectdeck exported")).toBeVisible();
  await teammate.getByLabel("Library to import").setInputFiles(await file.path());
  await expect(teammate.getByText("Imported 2 entries.")).toBeVisible();
  for (const place of ["This browser", "Encrypted link"]) {
    await home(teammate, server.url);
    await rows(teammate, "Snapshots").filter({ hasText: place }).getByRole("link").click();
    await expect(region(teammate, "Problems")).toContainText("Credentials refused");
  }
  await button(teammate, "Link").click();
  await button(teammate, "Delete").click();
  await button(teammate, "Really delete it for everyone").press("Enter");
  await expect.poll(async () => (await sourceOf(link)).status).toBe(404);
});

test("a newcomer makes a collection, removes a teammate's snapshot, and keeps the token against a link that is cut short", async ({
  page,
}) => {
  await home(page);
  await button(page, "New collection").click();
  await page.getByRole("textbox", { name: "Name" }).fill("Friday");
  await button(page, "Create").click();
  await button(page, "Links").click();
  const addLink = await page.getByRole("textbox", { name: /read and add/ }).inputValue();
  await cli(["share", "captured/docker/oom/inspect.json", "--collection", addLink]);
  await home(page);
  await page.goto(addLink.slice(0, -2));
  await expect(page.getByText("token is wrong")).toBeVisible();
  await button(page, "Links").click();
  await expect(page.getByRole("textbox", { name: /read and add/ })).toHaveValue(addLink);
  await page.keyboard.press("Escape");
  await rows(page, "Snapshots").getByRole("link").click();
  await page.getByRole("link", { name: "In Friday" }).click();
  await button(page, "Remove oom").click();
  await button(page, "Delete for everyone").click();
  await expect(page.getByText("No snapshots yet")).toBeVisible();
});

test("inspectdeck open shows two dumps of one stack as a comparison", async ({ page, server }) => {
  const { stdout } = await cli(["open", ...SIDES, "--no-browser", "--port", server.env.PORT]);
  await page.goto(stdout.trim());
  await expect(rows(page, "Changes").filter({ hasText: "Memory limit" })).toContainText(/256 MiB.*128 MiB/);
});
