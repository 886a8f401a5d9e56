import { inspectEntry } from "../lib/samples/inspect-entry";
import { crashLoopEntry } from "../lib/samples/samples";
import { button, drop, expect, home, open, rows, share, test } from "./harness";

const heading = (page) => page.getByRole("heading", { level: 1 });

test("one changed flag among shuffled variables is the one change", async ({ page, teammate }) => {
  await open(page, [crashLoopEntry()]);
  await teammate.goto(await share(page));
  await expect(page.getByRole("link", { name: "A copy was shared" })).toBeVisible();
  await teammate.getByRole("navigation", { name: "Views" }).waitFor();
  const changed = JSON.parse(JSON.stringify(crashLoopEntry()).replaceAll("--log-level=info", "--log-level=debug"));
  changed.Config.Env.reverse();
  await drop(teammate, [changed]);
  await teammate.getByRole("link", { name: "Compare the two" }).click();

  // The link's two secrets are gone, so they are neither the same nor changed.
  await expect(heading(teammate)).toContainText("1 change · 2 values could not be compared");
  const marks = rows(teammate, "Changes").locator("mark:visible");
  await expect(marks).toHaveText(["info", "debug"]);
  await button(teammate, "Swap").click();
  await expect(marks).toHaveText(["debug", "info"]);
  await teammate.keyboard.press("n");
  await expect(teammate.locator("tr[aria-current]")).toContainText("--log-level");
  await teammate.getByRole("button", { name: /folded as noise/ }).click();
  await button(teammate, "Raw diff").click();
  await teammate.reload();
  await expect(teammate.getByRole("table", { name: "Raw diff" })).toContainText("@@");
  await expect(teammate.getByRole("table", { name: /folded as noise/ })).toContainText("Config.Cmd");
});

test("two sets pair up, and the comparison is shared as one link", async ({ page, teammate }) => {
  await open(page, "captured/compose/before.json", "captured/compose/after.json");
  await expect(page.getByText("1 changed, 2 with no change found")).toBeVisible();
  await page.getByRole("link", { name: "3 changes" }).click();
  await expect(heading(page)).toContainText("3 changes");
  await teammate.goto(await share(page));
  // Both sides were redacted together, so their equal passwords are known to be equal.
  await expect(heading(teammate)).toHaveText(/^3 changes · \d+ differences folded as noise$/);
  await expect(rows(teammate, "Changes").filter({ hasText: "Memory limit" })).toContainText(/256 MiB.*128 MiB/);
});

test("containers that were not paired can be paired by hand", async ({ page, context }) => {
  await open(
    page,
    [inspectEntry({ name: "db" }), inspectEntry({ name: "old", env: { A: "1" } })],
    [inspectEntry({ name: "db" }), inspectEntry({ name: "new", env: { A: "2" } })],
  );
  await expect(page.getByText("1 removed, 1 added")).toBeVisible();
  await page.getByLabel("Pair old with").filter({ visible: true }).selectOption({ label: "with new" });
  await expect(page.getByRole("link", { name: "1 change" })).toBeVisible();
  await context.grantPermissions(["clipboard-read", "clipboard-write"]);
  await page.getByRole("button", { name: "Markdown" }).click();
  await expect.poll(() => page.evaluate(() => navigator.clipboard.readText())).toContain("| Env | `A` | `1` | `2` |");
});

test("two snapshots are picked in the library", async ({ page }) => {
  await open(page, "captured/docker/twin-a/inspect.json");
  await open(page, "captured/docker/twin-b/inspect.json");
  await home(page);
  for (const name of ["twin-a", "twin-b"]) await page.getByLabel(`Pick ${name}`).check();
  await page.getByRole("link", { name: "Compare 2" }).click();
  await expect(heading(page)).toContainText("No changes");
});

test("the matrix marks the odd one out", async ({ page }) => {
  await open(
    page,
    [1, 2, 3, 4].map((i) => inspectEntry({ name: `web-${i}`, env: { POOL: i === 3 ? "80" : "8" } })),
  );
  for (const i of [1, 2, 3, 4]) await page.getByLabel(`Pick web-${i}`).check();
  await page.getByRole("link", { name: "Compare 4" }).click();
  await expect(heading(page)).toHaveText("1 field differs across 4 containers");
  await expect(rows(page, "Differing fields").last().getByRole("cell")).toHaveText([
    "POOL",
    "8",
    "8",
    "80odd one out",
    "8",
  ]);
});

test("a wide matrix brings the odd one into view, and is shared as one link", async ({ page, teammate, context }) => {
  const numbers = [1, 2, 3, 4, 5, 6, 7];
  const env = (i) => ({ LIST: `${"a,".repeat(200)}${i === 7 ? "late" : "early"}`, DB_PASSWORD: "fake-1x" });
  await open(page, [
    inspectEntry({ name: "db" }),
    ...numbers.map((i) => inspectEntry({ name: `web-${i}`, env: env(i) })),
  ]);
  for (const i of numbers) await page.getByLabel(`Pick web-${i}`).check();
  await page.getByRole("link", { name: "Compare 7" }).click();
  await context.grantPermissions(["clipboard-read", "clipboard-write"]);
  await page.getByRole("button", { name: "Markdown" }).click();
  await expect.poll(() => page.evaluate(() => navigator.clipboard.readText())).toContain("late` **(odd)** |");
  await teammate.goto(await share(page));
  await expect(heading(teammate)).toHaveText("1 field differs across 7 containers");
  await expect(teammate.getByRole("columnheader").nth(2)).toContainText("web-7");
  await expect(rows(teammate, "Differing fields").last().getByRole("cell").nth(2)).toHaveText(
    /^…[a,]+lateodd one out$/,
  );
});
