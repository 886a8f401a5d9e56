import { execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { copyFileSync, mkdirSync, readFileSync, symlinkSync } from "node:fs";
import { delimiter, join } from "node:path";
import { promisify } from "node:util";
import { inspectEntry } from "../lib/samples/inspect-entry";
import { cli, expect, fixture, region, test } from "./harness";
import { freePort } from "../scripts/postgres.js";
import { BIN, cleanEnv } from "../scripts/server-process.js";

const dump = (name) => `captured/docker/${name}/inspect.json`;
const STACKS = ["captured/compose/before.json", "captured/compose/after.json"];

test("--version and --help", async () => {
  expect(await cli(["--version"])).toMatchObject({ status: 0, stdout: expect.stringMatching(/^\d+\.\d+\.\d+\n$/) });
  expect(await cli(["share", "--help"])).toMatchObject({ status: 0, stdout: expect.stringContaining("Examples:") });
});

test("list prints a line for each container of files, folders, archives and pipes", async () => {
  expect(await cli(["list", dump("oom"), dump("healthy")])).toEqual({
    status: 0,
    stderr: "",
    stdout: "oom      exited   137  oom-killed  Out of memory\nhealthy  running  -    running     Running, healthy\n",
  });
  expect((await cli(["list", "captured/podman"])).stdout.trim().split("\n")).toHaveLength(11);
  const piped = await cli(["list", "--json"], { input: readFileSync(fixture("captured/other/containers-dir.tar.gz")) });
  expect(JSON.parse(piped.stdout).containers).toHaveLength(29);
});

test("explain exits with 1 only if a finding reaches --fail-on", async () => {
  expect(await cli(["explain", dump("exposed")])).toMatchObject({
    status: 0,
    stdout: expect.stringMatching(/critical +Runs privileged/),
  });
  expect((await cli(["explain", "--fail-on", "critical", dump("exposed")])).status).toBe(1);
  expect((await cli(["explain", "--fail-on", "warning", dump("healthy")])).status).toBe(0);
  expect((await cli(["explain", "--json", dump("secrets")])).stdout).not.toContain("fake-");
});

test("diff exits with 1 on a change, and --all shows the noise", async () => {
  expect(await cli(["diff", ...STACKS])).toMatchObject({
    status: 1,
    stdout: expect.stringMatching(/3 changes[^]*--workers +4 → 16/),
  });
  expect(await cli(["diff", dump("twin-a"), dump("twin-b")])).toMatchObject({
    status: 0,
    stdout: expect.not.stringContaining("LogPath"),
  });
  expect(await cli(["diff", "--all", dump("twin-a"), dump("twin-b")])).toMatchObject({
    status: 0,
    stdout: expect.stringContaining("LogPath"),
  });
});

test("redact prints a dump that reads again", async () => {
  const { stdout, status } = await cli([
    "redact",
    ...["config.v2.json", "hostconfig.json"].map((file) => `captured/docker/secrets/${file}`),
  ]);
  expect([status, stdout.includes("fake-")]).toEqual([0, false]);
  expect(JSON.parse((await cli(["list", "--json"], { input: stdout })).stdout).containers).toMatchObject([
    { name: "secrets", limits: { memoryBytes: 0 } },
  ]);
});

test("export prints what the API gives", async ({ server }) => {
  for (const format of ["docker-run", "compose", "markdown"]) {
    const fromApi = await fetch(`${server.url}/api/v1/export?format=${format}`, {
      method: "POST",
      body: readFileSync(fixture(STACKS[0])),
    });
    expect(await cli(["export", "--format", format, STACKS[0]])).toMatchObject({
      status: 0,
      stdout: await fromApi.text(),
    });
  }
});

test("share redacts here and prints only the link", async ({ server }) => {
  const { stdout, stderr, status } = await cli(["share"], {
    input: readFileSync(fixture(dump("secrets"))),
    env: { INSPECTDECK_SERVER: server.url },
  });
  expect([status, stderr]).toEqual([0, ""]);
  expect(stdout).toMatch(/^http:\S+\/s\/\w{26}\n$/);
  const source = await (await fetch(`${stdout.trim().replace("/s/", "/api/v1/snapshots/")}/source`)).text();
  expect([source.includes("DB_PASSWORD"), source.includes("fake-")]).toEqual([true, false]);
});

test("open starts the dashboard if need be, and uses one that runs", async ({ page }) => {
  const args = ["open", "--no-browser", "--port", String(await freePort())];
  const first = spawn(process.execPath, [BIN, ...args, fixture(dump("oom"))], {
    env: { ...cleanEnv, INSPECTDECK_DATA_DIR: test.info().outputPath("data") },
  });
  try {
    await page.goto(String((await once(first.stdout, "data"))[0]).trim());
    await expect(region(page, "Verdict")).toContainText("out of memory");
    await expect(page.getByText("Only in this browser")).toBeVisible();
    const second = await cli([...args, dump("segfault")]);
    expect(second.status).toBe(0);
    await page.goto(second.stdout.trim());
    await expect(region(page, "Verdict")).toContainText("SIGSEGV");
  } finally {
    first.kill();
  }
});

test("bad input and usage exit with 2, with the message on standard error", async () => {
  const closed = `http://127.0.0.1:${await freePort()}`;
  const cases = [
    ...["list", "explain", "redact", "open"].map((command) => [
      [command, "captured/other/image.json"],
      /describes an image/,
    ]),
    [["list", "missing.json"], /no such file/],
    [["list"], /empty/],
    [["diff", dump("oom")], /missing required argument/],
    [["export", "--format", "helm", dump("oom")], /Allowed choices/],
    [["share", dump("oom")], /--server/],
    [["share", "--server", closed, dump("oom")], /cannot be reached/],
    [["serve", "--port", "http"], /PORT must/],
    [["frobnicate"], /unknown command/],
  ];
  for (const [args, message] of cases)
    expect(await cli(args)).toEqual({ status: 2, stdout: "", stderr: expect.stringMatching(message) });
});

test("control characters from a dump never reach the terminal", async () => {
  const evil = "\x1b[2J\x07\x9b\r";
  const input = JSON.stringify(
    inspectEntry({
      name: `a${evil}`,
      image: evil,
      env: { A: evil },
      state: { Status: "created", Error: evil },
      host: { Memory: evil, [evil]: 1 },
    }),
  );
  const commands = [
    ["list"],
    ["list", "--json"],
    ["explain", "--all"],
    ["redact"],
    ["diff", "--all", "-", dump("oom")],
    ...["docker-run", "compose", "markdown"].map((format) => ["export", "--format", format]),
  ];
  for (const args of commands) {
    const { stdout, stderr } = await cli(args, { input });
    expect(stdout).not.toBe("");
    expect(stdout + stderr, args.join(" ")).not.toMatch(/[\x1b\x07\x9b\r]/);
  }
});

test("colour is for terminals, and a closed pipe is no failure", async () => {
  expect((await cli(["list", dump("oom")], { env: { FORCE_COLOR: "1", NO_COLOR: "" } })).stdout).toContain("\x1b[31m");
  expect((await cli(["list", dump("oom")], { env: { FORCE_COLOR: "1", NO_COLOR: "1" } })).stdout).not.toContain("\x1b");
  const child = spawn(process.execPath, [BIN, "list", "--json", fixture("captured/other/whole-host.json")], {
    env: cleanEnv,
  });
  child.stdout.destroy();
  const [errors, [status]] = await Promise.all([child.stderr.toArray(), once(child, "close")]);
  expect([status, errors]).toEqual([0, []]);
});

for (const page of ["api", "cli"]) {
  test(`the examples in docs/${page}.md run, and print what they say`, async ({ server }) => {
    const folder = test.info().outputPath();
    mkdirSync(folder, { recursive: true });
    symlinkSync(BIN, join(folder, "inspectdeck"));
    for (const [name, source] of Object.entries({
      "dump.json": dump("oom"),
      "before.json": STACKS[0],
      "after.json": STACKS[1],
    }))
      copyFileSync(fixture(source), join(folder, name));
    const blocks = [
      ...readFileSync(`docs/${page}.md`, "utf8").matchAll(/```sh\n([^]*?)```(?:\n\n```text\n([^]*?)```)?/g),
    ];
    expect(blocks.length).toBeGreaterThan(3);
    const script = blocks.map(([, commands]) => commands).join("");
    const env = { ...cleanEnv, PATH: folder + delimiter + process.env.PATH, INSPECTDECK_SERVER: server.url };
    const { stdout } = await promisify(execFile)("sh", ["-ec", script], { cwd: folder, env });
    for (const [, , output = ""] of blocks) expect(stdout).toContain(output);
  });
}
