import { shopStack } from "../lib/samples/samples";
import { button, cli, drop, expect, home, open, rows, tab, test } from "./harness";

function stackAt(step) {
  const stack = shopStack(step >= 2);
  const [web, healthy] = [stack[1], shopStack(false)[1]];
  // Only the limit changes, and the new container runs for a while before it is killed.
  Object.assign(web, { Args: healthy.Args, Config: { ...healthy.Config, Hostname: web.Config.Hostname } });
  if (step === 2)
    Object.assign(web, { RestartCount: 0, State: { ...healthy.State, StartedAt: "2026-03-12T09:30:41Z" } });
  return JSON.stringify(stack);
}

test("five pushed snapshots show that the limit was lowered just before the first OOM kill", async ({
  server,
  teammate,
}) => {
  const created = JSON.parse((await cli(["collection", "--json", "--server", server.url, "Checkout outage"])).stdout);
  for (const [step, clock] of ["09:10", "09:20", "09:31", "09:39", "09:45"].entries()) {
    const pushed = await cli(
      ["share", "--collection", `${created.url}#add=${created.addToken}`, "--captured-at", `2026-03-12T${clock}:00Z`],
      { input: stackAt(step) },
    );
    expect(pushed).toMatchObject({ status: 0, stderr: "" });
  }

  await teammate.goto(created.url);
  await expect(rows(teammate, "Snapshots")).toHaveCount(5);
  await expect(button(teammate, "Add a dump")).toHaveCount(0);
  await teammate.getByRole("searchbox").fill("out of memory");
  await expect(rows(teammate, "Snapshots")).toHaveText([/09:45 UTCcaptured/, /09:39 UTCcaptured/]);
  await tab(teammate, "History");
  await teammate.getByRole("link", { name: "shop/web", exact: true }).click();
  await expect(rows(teammate, "Snapshots of this workload")).toHaveText([
    /out of memory/,
    /out of memory/,
    /Running.*Memory limit 512 MiB → 256 MiB/,
    /Running/,
    /Running/,
  ]);
  await expect(teammate.getByRole("link", { name: "Last healthy against first broken" })).toBeVisible();
  await teammate.getByRole("link", { name: "The configuration changed" }).click();
  await expect(rows(teammate, "Changes")).toHaveText(["Limits", /Memory limit.*512 MiB.*256 MiB/]);

  expect(await cli(["share", "--collection", created.url], { input: stackAt(0) })).toMatchObject({
    status: 2,
    stderr: expect.stringContaining("can only read"),
  });
  expect(await cli(["share", "--collection", `${created.url}#add=wrong`], { input: stackAt(0) })).toMatchObject({
    status: 2,
    stderr: expect.stringContaining("token is wrong"),
  });
  expect(
    (
      await fetch(created.url.replace("/c/", "/api/v1/collections/"), {
        method: "DELETE",
        headers: { "x-delete-token": created.addToken },
      })
    ).status,
  ).toBe(403);
});

test("a teammate with the add link adds by dropping a file", async ({ page, teammate }) => {
  await open(page, "captured/docker/oom/inspect.json");
  await home(page);
  await button(page, "New collection").click();
  await page.getByRole("textbox", { name: "Name" }).fill("Friday");
  await button(page, "Create").click();
  await button(page, "Links").click();
  await teammate.goto(await page.getByRole("textbox", { name: /To read and add/ }).inputValue());
  await expect(teammate).not.toHaveURL(/add=/);

  await button(teammate, "Add a dump").waitFor();
  await drop(teammate, "captured/docker/secrets/inspect.json");
  await teammate.getByLabel("Note").fill("after the deploy, token=fake-env-pass");
  await button(teammate, "Add to the collection").click();
  await expect(rows(teammate, "Snapshots")).toHaveCount(1);
  await page.reload();
  await expect(rows(page, "Snapshots")).toHaveText([/secrets.*after the deploy.*uploaded/]);
  expect(await page.content()).not.toContain("fake-env-pass");
});

test("the library joins snapshots of one container into a history", async ({ page }) => {
  for (const step of [1, 2]) await open(page, `captured/docker/over-time-${step}/inspect.json`);
  await page.goto("/history#workload=over-time");
  await page.getByRole("link", { name: "Last healthy against first broken" }).click();
  await expect(rows(page, "Changes").last()).toContainText(/running.*exited with code 4/);
});

test("snapshots last as long as their collection unless the adder chose less", async ({ page, server }) => {
  const { url, addToken } = JSON.parse(
    (await cli(["collection", "--json", "--expires", "never", "--server", server.url, "Kept"])).stdout,
  );
  const link = `${url}#add=${addToken}`;
  for (const flags of [[], ["--expires", "1d"]])
    await cli(["share", "--collection", link, ...flags], { input: stackAt(0) });
  await page.goto(link);
  await button(page, "Add a dump").waitFor();
  await drop(page, "captured/docker/oom/inspect.json");
  await button(page, "Add to the collection").click();
  await expect(rows(page, "Snapshots")).toHaveText([/Never$/, /UTC$/, /Never$/]);
});
