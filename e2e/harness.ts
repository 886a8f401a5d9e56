import { test as base, expect } from "@playwright/test";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync, rmSync } from "node:fs";
import { basename, join } from "node:path";
import { BIN, cleanEnv, startServer } from "../scripts/server-process.js";

export { expect };
export const fixture = (name) => join(import.meta.dirname, "../fixtures", name);

/** Fails the test on anything in the console but the failed requests that it provokes itself. */
function watchConsole(page, problems) {
  page.on("pageerror", (error) => problems.push(error.message));
  page.on("console", (message) => {
    const isProvoked = /status of (401|403|404|503)|ERR_CONNECTION_REFUSED/.test(message.text());
    if (["error", "warning"].includes(message.type()) && !isProvoked) problems.push(message.text());
  });
}

let isFillPatched = false;

/** Unlike a click, `fill` does not wait for a dialog to close, and then types into nothing. */
function makeFillWait(page) {
  if (isFillPatched) return;
  isFillPatched = true;
  const locator = Object.getPrototypeOf(page.locator("body"));
  const { fill } = locator;
  locator.fill = async function (...args) {
    await expect
      .poll(() => this.evaluate((input) => !document.querySelector(":modal") || !!input.closest(":modal")))
      .toBe(true);
    return fill.apply(this, args);
  };
}

async function discard(server) {
  await server.stop("SIGKILL");
  rmSync(server.env.INSPECTDECK_DATA_DIR, { recursive: true, force: true });
}

export const test = base.extend({
  server: [
    async ({}, use) => {
      const server = await startServer();
      await use(server);
      await discard(server);
    },
    { scope: "worker" },
  ],
  baseURL: ({ server }, use) => use(server.url),
  problems: async ({}, use) => {
    const problems = [];
    await use(problems);
    expect(problems).toEqual([]);
  },
  page: async ({ page, problems }, use) => {
    watchConsole(page, problems);
    makeFillWait(page);
    await use(page);
  },
  /** A page in another browser context, which shares nothing with the first. */
  teammate: async ({ browser, problems }, use) => {
    const page = await browser.newPage();
    watchConsole(page, problems);
    await use(page);
    await page.close();
  },
  /** Starts servers of the test's own. */
  launch: async ({}, use) => {
    const servers = [];
    await use(async (...args) => servers[servers.push(await startServer(...args)) - 1]);
    for (const server of servers) await discard(server);
  },
});

export async function home(page, url = "/") {
  await page.goto(url);
  await expect(button(page, "Choose files")).toBeEnabled();
}

/** Drops fixtures, given by name, `{ path, text }`, or values that are written as JSON. */
export async function drop(page, ...dumps) {
  const files = dumps.map((dump, i) =>
    typeof dump === "string"
      ? [basename(dump), { base64: readFileSync(fixture(dump), "base64") }]
      : dump.text
        ? [dump.path, dump.text]
        : [`dump-${i}.json`, JSON.stringify(dump)],
  );
  const dataTransfer = await page.evaluateHandle((files) => {
    const transfer = new DataTransfer();
    for (const [name, content] of files)
      transfer.items.add(
        new File(
          [typeof content === "string" ? content : Uint8Array.from(atob(content.base64), (c) => c.charCodeAt(0))],
          name,
        ),
      );
    return transfer;
  }, files);
  for (const type of ["dragenter", "drop"]) await page.dispatchEvent("main", type, { dataTransfer });
}

export async function paste(page, text) {
  await page.evaluate((text) => {
    const clipboardData = new DataTransfer();
    clipboardData.setData("text/plain", text);
    document.body.dispatchEvent(new ClipboardEvent("paste", { clipboardData, bubbles: true }));
  }, text);
}

export async function open(page, ...dumps) {
  await home(page);
  await drop(page, ...dumps);
  await page.waitForURL(/\/local\/|\/compare/);
  await page.getByRole("button", { name: "Share", exact: true }).waitFor();
}

export const button = (page, name) => page.getByRole("button", { name, exact: true });
export const region = (page, name) => page.getByRole("region", { name, exact: true });
export const rows = (page, table) =>
  page.getByRole("table", { name: table, exact: true }).locator("tbody tr[data-index]");

export async function tab(page, name) {
  const link = page.getByRole("navigation", { name: "Views" }).getByRole("link", { name: new RegExp(`^${name}`) });
  await link.click();
  await expect(link).toHaveAttribute("aria-current", "page");
  await expect(page.getByText("Loading…")).toHaveCount(0);
}

export async function share(page, choose = async () => {}) {
  await button(page, "Share").click();
  await expect(button(page, "Create the link")).toBeEnabled();
  await choose();
  await button(page, "Create the link").click();
  const link = await page.getByRole("textbox", { name: "Link" }).inputValue();
  await button(page, "Done").click();
  return link;
}

export const api = ({ url }, path, init?) => fetch(`${url}/api/${path}`, init);
export const status = async (response) => (await response).status;

export const upload = (url, body, query = "", headers = {}) =>
  fetch(`${url}/api/v1/snapshots${query}`, {
    method: "POST",
    headers,
    body: typeof body === "string" || body instanceof Uint8Array ? body : JSON.stringify(body),
  });

export async function cli(args, { input = "", env = {} } = {}) {
  const child = spawn(process.execPath, [BIN, ...args], { cwd: fixture(""), env: { ...cleanEnv, ...env } });
  child.stdin.on("error", () => {}).end(input);
  const [stdout, stderr, [status]] = await Promise.all([
    child.stdout.toArray(),
    child.stderr.toArray(),
    once(child, "close"),
  ]);
  return { stdout: Buffer.concat(stdout).toString(), stderr: Buffer.concat(stderr).toString(), status };
}
