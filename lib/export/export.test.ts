import { execFileSync, spawnSync } from "node:child_process";
import { tmpdir } from "node:os";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { docker, exited, pod, read, seeded, snapshotWith } from "@/fixtures/helpers";
import { exportWhole } from "./export";

const exported = (containers, format, { before, ...options } = {}) =>
  exportWhole(snapshotWith(containers), format, { ...options, before: before && snapshotWith(before) });

/** The arguments that a real shell hands to `docker` when it runs the script. */
function argumentsOf(script, env = {}) {
  const output = execFileSync("sh", ["-c", `docker() { printf '%s\\0' "$@"; }\n${script}`], {
    encoding: "utf8",
    cwd: tmpdir(),
    env: { PATH: process.env.PATH, ...env },
  });
  return output.split("\0").slice(0, -1);
}
const valuesOf = (words, flag) => words.filter((_, i) => words[i - 1] === flag);
const awkward = fc.string({
  unit: fc.constantFrom(..."ab '\"`$\\!*?~#;&|<>(){}[]\n\r\t\x1b大", "$(echo x)", "${HOME}"),
});

describe("docker run", () => {
  test("any text reaches the engine unchanged, and no control character is printed", async () => {
    const property = fc.asyncProperty(awkward, awkward, awkward, async (value, word, unknownKey) => {
      const script = await exported(
        [docker({ env: { A: value }, labels: { l: value }, cmd: ["app", word], host: { [`X${unknownKey}`]: 1 } })],
        "docker-run",
      );
      const words = argumentsOf(script);
      expect([valuesOf(words, "--env")[0], valuesOf(words, "--label")[0], words.at(-1)]).toEqual([
        `A=${value}`,
        `l=${value}`,
        word,
      ]);
      expect(script).not.toMatch(/[\r\x1b]/);
    });
    await fc.assert(property, seeded(80));
  });

  test("secrets are references, unless they are asked for", async () => {
    const container = docker({
      env: { DB_PASSWORD: "fake-1x", URL: "pg://u:fake-1x@db" },
      cmd: ["a", "--api-key=fake-2y"],
    });
    const script = await exported([container], "docker-run");
    expect(script).not.toContain("fake-");
    expect(argumentsOf(script, { DB_PASSWORD: "fake-1x", API_KEY: "fake-2y" })).toEqual(
      argumentsOf(await exported([container], "docker-run", { secrets: true })),
    );
  });

  test("says what it cannot express and what is not recorded", async () => {
    expect(await exported([docker({ host: { OomScoreAdj: 5 } })], "docker-run")).toContain(
      "# Not expressed: HostConfig.OomScoreAdj.",
    );
    expect(await exported((await read("captured/docker/oom/config.v2.json")).containers, "docker-run")).toMatch(
      /# Not recorded in the dump: .*memory limit/,
    );
  });

  test("uses podman for Podman's containers", async () => {
    expect(await exported((await read("captured/podman/hardened.json")).containers, "docker-run")).toMatch(
      /^podman run/m,
    );
  });
});

const [program, ...lead] = process.env.INSPECTDECK_TEST_COMPOSE
  ? [process.env.INSPECTDECK_TEST_COMPOSE]
  : ["docker", "compose"];
const lacksCompose = spawnSync(program, [...lead, "version"]).status !== 0 && !process.env.CI;

describe.skipIf(lacksCompose)("docker compose config", () => {
  const configOf = (input, env = {}) =>
    JSON.parse(
      execFileSync(program, [...lead, "-p", "test", "-f", "-", "config", "--format", "json"], {
        input,
        encoding: "utf8",
        stdio: "pipe",
        env: { ...process.env, ...env },
      }),
    );

  test.each([
    "captured/other/whole-host.json",
    "captured/podman/kitchen-sink.json",
    "captured/docker/healthy/inspect.json",
    "captured/other/oci-config-hardened.json",
    "describe-pod.txt",
  ])("accepts %s", async (name) => {
    const { containers } = await read(name);
    expect(Object.keys(configOf(await exported(containers, "compose")).services)).toHaveLength(containers.length);
  });

  test("reads every value back as it was", async () => {
    const env = { A: "$HOME ${X} $$", B: "no", C: "22:22", D: "a\r\n\x1b", PASSWORD: "fake-1x" };
    const { environment } = configOf(await exported([docker({ env })], "compose"), { PASSWORD: "fake-1x" }).services
      .app;
    // `config` prints a file that can be read again, so it doubles each dollar sign too.
    expect(environment).toMatchObject({ ...env, A: env.A.replaceAll("$", "$$$$") });
  });

  test("accepts the project's own compose file", () => {
    const { services } = JSON.parse(
      execFileSync(program, [...lead, "-f", "compose.yaml", "config", "--format", "json"], {
        encoding: "utf8",
        env: { ...process.env, POSTGRES_PASSWORD: "x" },
      }),
    );
    expect(services.inspectdeck.environment.DATABASE_URL).toBe("postgres://inspectdeck:x@postgres/inspectdeck");
  });
});

describe("the report", () => {
  test("has the verdict, timeline, findings and comparison", async () => {
    const report = await exported(
      [docker({ state: exited(137, { OOMKilled: true }), host: { Memory: 1 << 27 } })],
      "markdown",
      { before: [docker({ host: { Memory: 1 << 28 } })] },
    );
    expect(report).toMatch(
      /\*\*Verdict.\*\* Killed for running out of memory[^]*### Timeline[^]*### Findings[^]*## Comparison[^]*`256 MiB` \| `128 MiB`/,
    );
  });

  test("text from a dump makes no markup", async () => {
    const markup = "<img src=x> [a](http://x) | `b`\n# c";
    const report = await exported(
      [pod({ name: markup }, { name: markup, state: { waiting: { reason: "ErrImagePull", message: markup } } })],
      "markdown",
    );
    expect(report.replace(/^ {4}.*$/gm, "")).not.toMatch(/(?<!\\)<img|(?<!\\)\[a\]|^# c/m);
  });
});

test("a Pod's $(NAME) is filled in as the kubelet would", async () => {
  const env = Object.entries({ A: "1", B: "$(A)-$(C)", C: "3" }).map(([name, value]) => ({ name, value }));
  const script = await exported([pod({ env, args: ["$(C)", "$$(A)"] })], "docker-run");
  const words = argumentsOf(script);
  expect([valuesOf(words, "--env"), words.slice(-2)]).toEqual([
    ["A=1", "B=1-$(C)", "C=3"],
    ["3", "$(A)"],
  ]);
});

test("a container that joins another comes after it, and names it", async () => {
  const vpn = docker({ name: "vpn" });
  const client = docker({ name: "client", host: { NetworkMode: `container:${vpn.id}` } });
  const words = argumentsOf(await exported([client, vpn], "docker-run"));
  expect([valuesOf(words, "--name"), valuesOf(words, "--network").at(-1)]).toEqual([
    ["vpn", "client"],
    "container:vpn",
  ]);
});
