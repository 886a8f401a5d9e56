import fc from "fast-check";
import { gzipSync, zipSync } from "fflate";
import { packTar } from "modern-tar";
import { describe, expect, test } from "vitest";
import { jsonOf, readBytes, seeded, textOf } from "@/fixtures/helpers";
import { analysisJson } from "@/lib/api/shapes";
import { Refusal } from "@/lib/model/refusal";
import { stringify } from "@/lib/util/json";
import { writeEnvelope } from "./envelope";
import { readText } from "./read";

const utf8 = (text) => new TextEncoder().encode(text);
const resultOf = async (bytes) => analysisJson(await readBytes(bytes)).containers;

const SAMPLES = {
  JSON: textOf("captured/docker/kitchen-sink/inspect.json"),
  "JSON lines": textOf("captured/other/two.ndjson"),
  YAML: textOf("reports/files/crashloop-last-state-oom.yaml"),
  describe: textOf("describe-pod.txt"),
};

const REPAIRS = {
  colours: (text) => text.replace(/^.+$/gm, "\x1b[1;34m$&\x1b[0m"),
  prompt: (text) => `me@host:~$ docker inspect -f '{{json .}}' web\n${text}\nme@host:~$ `,
  fences: (text) => `Here it is:\n\n\`\`\`json\n${text}\n\`\`\`\nAny ideas?`,
  warnings: (text) => `[sudo] password for me: \nWARNING: No swap limit support\n${text}`,
  "non-breaking spaces": (text) => text.replace(/^ +|^(?=\{)/gm, (indent) => "\u00a0".repeat(indent.length || 1)),
  "NUL padding": (text) => text + "\0".repeat(100),
};
const ENCODINGS = {
  plain: utf8,
  BOM: (text) => utf8(`\ufeff${text}`),
  CRLF: (text) => utf8(text.replaceAll("\n", "\r\n")),
  "UTF-16LE": (text) => Buffer.from(`\ufeff${text.replaceAll("\n", "\r\n")}`, "utf16le"),
  "UTF-16BE": (text) => Buffer.from(`\ufeff${text}`, "utf16le").swap16(),
  gzip: (text) => gzipSync(utf8(text)),
};

describe.each(Object.entries(SAMPLES))("%s", (_, clean) => {
  test.each(Object.entries(REPAIRS))("with %s gives the clean result and a notice", async (_, spoil) => {
    const dump = await readText(spoil(clean));
    expect(analysisJson(dump).containers).toEqual(await resultOf(utf8(clean)));
    expect(dump.notices.length).toBeGreaterThan((await readText(clean)).notices.length);
  });

  test("in any mix of spellings gives the clean result", async () => {
    const expected = await resultOf(utf8(clean));
    const order = ["non-breaking spaces", "colours", "warnings", "prompt", "fences", "NUL padding"];
    const property = fc.asyncProperty(
      fc.subarray(order),
      fc.constantFrom(...Object.keys(ENCODINGS)),
      async (names, encoding) => {
        expect(await resultOf(ENCODINGS[encoding](names.reduce((text, name) => REPAIRS[name](text), clean)))).toEqual(
          expected,
        );
      },
    );
    await fc.assert(property, seeded(60));
  });

  test("damaged anywhere gives a result or a refusal", async () => {
    const junk = fc.oneof(
      fc.string(),
      fc.constantFrom("{", "]", '"', "null", "[]", "-1e999", ": ", "\n- ", "&a", "*a", "\\"),
    );
    const property = fc.asyncProperty(fc.nat(clean.length), fc.nat(400), junk, async (at, length, inserted) => {
      const outcome = await resultOf(utf8(clean.slice(0, at) + inserted + clean.slice(at + length))).catch(
        (error) => error,
      );
      expect(Array.isArray(outcome) || outcome instanceof Refusal, outcome.stack).toBe(true);
    });
    await fc.assert(property, seeded(250));
  });
});

test("any bytes give a refusal or a result", async () => {
  const heads = [[], [0x1f, 0x8b, 8], [0x50, 0x4b, 3, 4], [0xff, 0xfe], [0x7b, 0x22]];
  const property = fc.asyncProperty(
    fc.constantFrom(...heads),
    fc.uint8Array({ maxLength: 600 }),
    async (head, bytes) => {
      await expect(readBytes(Uint8Array.from([...head, ...bytes]))).rejects.toBeInstanceOf(Refusal);
    },
  );
  await fc.assert(property, seeded(300));
});

describe("JSON", () => {
  const recased = (value, change) =>
    Array.isArray(value) || !value || typeof value !== "object"
      ? (value?.map?.((item) => recased(item, change)) ?? value)
      : Object.fromEntries(
          Object.entries(value).map(([key, item]) => [change(key), key === "Labels" ? item : recased(item, change)]),
        );

  test.each([
    ["inside a JSON string", (text) => JSON.stringify(text)],
    ["inside two JSON strings", (text) => JSON.stringify(JSON.stringify(text))],
    ["with typographic quotes", (text) => text.replace(/"((?:[^"\\]|\\.)*)"/g, "“$1”")],
    ["with lower-case keys", (text) => JSON.stringify(recased(JSON.parse(text), (key) => key.toLowerCase()))],
    [
      "with camel-case keys",
      (text) => JSON.stringify(recased(JSON.parse(text), (key) => key[0].toLowerCase() + key.slice(1))),
    ],
  ])("%s gives the clean result and a notice", async (_, spoil) => {
    const dump = await readText(spoil(SAMPLES.JSON));
    expect(analysisJson(dump).containers).toEqual(await resultOf(utf8(SAMPLES.JSON)));
    expect(dump.notices.map(({ code }) => code)).toContain("repaired");
  });

  test("keeps non-breaking spaces and curly quotes that are inside a value", async () => {
    const { containers, notices } = await readText(SAMPLES.JSON.replace("EMPTY=", "EMPTY=“a”\u00a0b"));
    expect(containers[0].env[1].value).toBe("“a”\u00a0b");
    expect(notices).toEqual([]);
  });

  test("cut anywhere, gives only values that the whole file has", async () => {
    const clean = textOf("captured/docker/oom/inspect.json");
    const isPartOf = (part, whole) =>
      part && typeof part === "object"
        ? Object.entries(part).every(([key, item]) => isPartOf(item, whole[key]))
        : part === whole;
    const property = fc.asyncProperty(
      fc.integer({ min: 400, max: clean.length - 4 }),
      fc.constantFrom("", "\n$ ", "\0\0\0"),
      async (length, after) => {
        const { sources, notices } = await readText(clean.slice(0, length) + after);
        expect(isPartOf(sources[0].documents[0], JSON.parse(clean)[0])).toBe(true);
        expect(notices.map(({ message }) => message).join()).toMatch(/cut/);
      },
    );
    await fc.assert(property, seeded(400));
  });

  test("names the line and column of a fault", async () => {
    await expect(readText('{\n  "Id": "a"\n  "State": {}\n}')).rejects.toMatchObject({
      code: "unreadable",
      message: "The JSON is broken at line 3, column 3: a comma is missing.",
    });
  });

  test.each([
    ["an array", (entries) => JSON.stringify(entries, null, 4)],
    ["a compact array", (entries) => JSON.stringify(entries)],
    ["JSON lines", (entries) => entries.map((entry) => JSON.stringify(entry)).join("\n")],
  ])("a broken entry in %s costs only itself", async (_, write) => {
    const { containers, notices } = await readText(
      write(jsonOf("captured/compose/before.json")).replace(/"\/shop-db-1",/, '"/shop-db-1"'),
    );
    expect(containers.map(({ name }) => name)).toEqual(["shop-web-1", "shop-cache-1"]);
    expect(notices).toMatchObject([{ code: "entry-skipped" }]);
  });

  test("keeps the digits of long integers and of times, also through an envelope", async () => {
    const dump = await readText(textOf("reports/files/podman-uint64-ulimits.json"));
    const again = await readText(writeEnvelope(dump));
    expect(again.containers[0].settings.ulimits.join()).toContain("18446744073709551615");
    expect(stringify(again.sources)).toMatch(/:18446744073709551615[,}]/);
    expect(again.containers[0].state.startedAt).toMatch(/^2026-02-10T10:05:30\.455\d{6}Z$/);
  });

  test("a mount or port named __proto__ is not read unchecked", async () => {
    const { containers, notices } = await readText(
      '{"ID":"a","State":{"Running":true},"MountPoints":{"__proto__":null}}',
    );
    expect(containers[0]?.mounts).toBeNull();
    expect(notices).toMatchObject([{ code: "field-ignored", message: expect.stringContaining("MountPoints") }]);
  });

  test.each(["", ',"Big":12345678901234567890'])("__proto__ is only data", async (more) => {
    const { containers } = await readText(
      `{"Id":"a","State":{"Status":"running"},"Config":{"Labels":{"__proto__":"x"}},"__proto__":{"Name":"evil"}${more}}`,
    );
    expect(containers[0]).toMatchObject({ name: null, labels: [{ name: "__proto__", value: "x" }] });
    expect({}.Name).toBeUndefined();
  });
});

describe("archives and limits", () => {
  const MIB = 1 << 20;
  const limits = { keptBytes: MIB, skippedBytes: 4 * MIB, entries: 1000 };
  const folder = (log) => ({
    "c/a/config.v2.json": utf8(textOf("captured/docker/oom/config.v2.json")),
    "c/a/a-json.log": utf8(log),
    "c/a/hostconfig.json": utf8(textOf("captured/docker/oom/hostconfig.json")),
    "c/b/config.v2.json": new Uint8Array(3000),
    "c/b/hosts": utf8("127.0.0.1 localhost"),
  });
  const tar = (files) =>
    packTar(Object.entries(files).map(([name, body]) => ({ header: { name, size: body.length }, body })));
  const logOf = (bytes) =>
    `${'{"log":"fine\\n","stream":"stdout"}\n'.repeat(bytes / 35)}{"log":"panic: boom\\n","stream":"stderr"}\n`;
  const packers = [
    ["tar", tar],
    ["tar.gz", async (files) => gzipSync(await tar(files))],
    ["zip", async (files) => zipSync(files)],
  ];

  test.each(packers)("a %s joins the two files, keeps the log's end and reports a lost file", async (_, pack) => {
    const { containers, notices } = await readBytes(await pack(folder(logOf(2 * MIB))), limits);
    expect(containers).toMatchObject([{ name: "oom", settings: { memory: 16 * MIB } }]);
    expect(containers[0].log.lines).toHaveLength(200);
    expect(containers[0].log.lines.at(-1)).toBe("panic: boom");
    expect(notices[0].message).toMatch(/b\/config.v2.json.*NUL/);
  });

  test.each(packers)("a %s whose skipped entries pass their budget is too large", async (_, pack) => {
    await expect(readBytes(await pack(folder(logOf(5 * MIB))), limits)).rejects.toMatchObject({ code: "too-large" });
  });

  test("an archive that is cut short gives what came before", async () => {
    const { containers, notices } = await readBytes((await tar(folder(logOf(MIB)))).subarray(0, MIB / 2));
    expect(containers).toHaveLength(1);
    expect(notices.map(({ code }) => code)).toContain("truncated");
  });

  const aliases = Array.from({ length: 12 }, (_, i) => `a${i + 1}: &a${i + 1} [${`*a${i},`.repeat(9)}]`).join("\n");
  test.each([
    ["a gzip bomb", () => gzipSync(new Uint8Array(20 * MIB).fill(32))],
    ["deep JSON", () => utf8('{"a":'.repeat(101) + "1" + "}".repeat(101))],
    ["deep arrays", () => utf8("[".repeat(5000))],
    ["deep YAML", () => utf8(`kind: Pod\n${Array.from({ length: 120 }, (_, i) => `${" ".repeat(i)}a:`).join("\n")}`)],
    ["a YAML alias bomb", () => utf8(`kind: Pod\na0: &a0 [x]\n${aliases}`)],
    ...[
      ["text", "x".repeat(10_000)],
      ["number", "9".repeat(10_000)],
      ["key", `{? ${"k".repeat(10_000)} : 1}`],
    ].map(([what, long]) => [
      `a long ${what} behind many YAML aliases`,
      () => utf8(`kind: Pod\na: &a ${long}\nb: &b [${"*a,".repeat(100)}]\nc: [${"*b,".repeat(100)}]`),
    ]),
    ["a YAML alias loop", () => utf8("kind: Pod\na: &a [*a]")],
    ["25,001 containers", () => utf8('{"Id":"a","State":{"Running":true}}\n'.repeat(25_001))],
    ["a mass of empty objects", () => utf8(`{"a":[${"{},".repeat(300_000)}{}]}`)],
  ])("%s is too large", async (_, make) => {
    await expect(readBytes(make(), limits)).rejects.toMatchObject({ code: "too-large" });
  });
});
