// Playwright drives only its own patched Firefox. Puppeteer drives the one that people have, over WebDriver BiDi.
import puppeteer from "puppeteer-core";
import { findFirefox } from "../scripts/browsers.js";
import { test as base, expect, fixture } from "./harness";

const test = base.extend({
  /** Opens a page that shares nothing with the others. */
  visit: async ({ problems }, use) => {
    const firefox = await puppeteer.launch({ browser: "firefox", executablePath: findFirefox() });
    await use(async (url) => {
      const page = await (await firefox.createBrowserContext()).newPage();
      page.setDefaultTimeout(30_000);
      page.on("pageerror", (error) => problems.push(error.message));
      page.on("console", (message) => /error|warn/.test(message.type()) && problems.push(message.text()));
      await page.setViewport({ width: 1280, height: 800 });
      await page.goto(url);
      return page;
    });
    await firefox.close();
  },
});
test.skip(!findFirefox() && !process.env.CI, "Firefox is not installed.");

const textOf = (page, selector) =>
  expect.poll(() => page.$eval(selector, (element) => element.innerText).catch(() => ""), { timeout: 30_000 });
const click = (page, selector, text) => page.locator(`${selector}::-p-text(${text})`).click();

async function choose(page, ...names) {
  await page.waitForSelector("button:enabled::-p-text(Choose files)");
  await (await page.$("input[aria-label='Dumps to open']")).uploadFile(...names.map(fixture));
}

async function share(page, ...options) {
  await click(page, "button", "Share");
  await page.waitForSelector("dialog button:enabled::-p-text(Create the link)");
  for (const option of options) await click(page, "dialog label", option);
  await click(page, "dialog button:enabled", "Create the link");
  return (await page.waitForSelector("dialog input[readonly]")).evaluate((input) => input.value);
}

test("in Firefox, a bundle shows its cause, its evidence and every view", async ({ visit, server }) => {
  const page = await visit(server.url);
  await choose(page, "incidents/cluster/selector-typo/cluster-info-dump.tar.gz");
  await textOf(page, "[aria-label=Problems]").toContain("The Service cache selects app=redis, which no Pod has.");
  for (const [view, selector, text] of [
    ["Timeline", "[aria-label=Timeline]", "worker"],
    ["Map", ".react-flow", "cache"],
    ["Logs", "nav[aria-label=Logs]", "api"],
    ["Workloads", "table[aria-label=Workloads]", "worker"],
  ]) {
    await click(page, "nav[aria-label=Views] a", view);
    await textOf(page, selector).toContain(text);
  }
  await click(page, "[aria-label=Evidence] a", "· log");
  await textOf(page, "main [aria-current=true]").toContain("Could not connect to Redis");
  await page.reload();
  await textOf(page, "main [aria-current=true]").toContain("Could not connect to Redis");
});

test("in Firefox, two dumps are compared", async ({ visit, server }) => {
  const page = await visit(server.url);
  await choose(page, "captured/compose/after.json", "captured/compose/before.json");
  await textOf(page, "main").toContain("1 changed, 2 with no change found");
  await click(page, "a", "3 changes");
  await textOf(page, "table[aria-label=Changes]").toMatch(/Memory limit\W+256 MiB\W+128 MiB/);
});

for (const options of [[], ["Encrypt"]])
  test(`in Firefox, a link opens elsewhere without its password (${options[0] ?? "plain"})`, async ({
    visit,
    server,
  }) => {
    const page = await visit(server.url);
    await choose(page, "captured/compose/after.json");
    await click(page, "table[aria-label=Workloads] a", "shop-web-1");
    await click(page, "nav[aria-label=Views] a", "Env");
    const link = await share(page, ...options);
    expect(link.includes("#")).toBe(options.length > 0);

    const teammate = await visit(link);
    await textOf(teammate, "[aria-label=Variables]").toMatch(/DATABASE_URL\s+postgres:\/\/\w+:\s*removed \d+\s*@/);
  });
