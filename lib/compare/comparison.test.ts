import { exited, jsonOf, read, readJson } from "@/fixtures/helpers";
import { findingsOf } from "@/lib/diagnosis/findings";
import { dashboardOf } from "@/lib/views/dashboard/workloads";
import { markdownComparison } from "@/lib/export/markdown";
import { containerAt, keysOf } from "@/lib/model/keys";
import { maskSnapshots } from "@/lib/redact/mask";
import { composeLabels, inspectEntry } from "@/lib/samples/inspect-entry";
import { readSnapshot } from "@/lib/snapshot/read";
import { snapshotOf } from "@/lib/snapshot/sources";
import { describe, expect, test } from "vitest";
import { explainedCauses } from "./baseline";
import { isChange, isShown } from "./change";
import { compareContainers, idOf } from "./compare";
import { compareSnapshots, differs } from "./comparison";
import { compareWithFile } from "./file-comparison";
import { commonChanges } from "./outline";
import { areSides } from "./sides";

const host = (name) => read(`incidents/host/${name}.tar.gz`);
const cluster = (name, file = "get.json.gz") => read(`incidents/cluster/${name}/${file}`);
const shownIn = (rows) =>
  rows
    .filter((row) => isShown(row) && row.section !== "state")
    .map(({ key, lead }) => (lead ? `${key} (${lead})` : key));
const app = (project, env, more = {}) =>
  inspectEntry({
    name: `${project}-app-1`,
    labels: composeLabels(project, "app", []),
    network: `${project}_default`,
    env,
    ...more,
  });
const between = async (before, after) => compareSnapshots(await readJson(before), await readJson(after));

describe("the image", () => {
  test("what comes with it folds under it, and a change that all share is said once", async () => {
    const { pairs } = compareSnapshots(await host("healthy"), await host("after-upgrade"));
    expect(commonChanges(pairs).map(({ row, pairs }) => [row.key, pairs.length])).toEqual([
      ["Image", 4],
      ["POOL_SIZE", 1],
    ]);
    expect(pairs[0].rows.find(({ key }) => key === "Image").reason).toBe(
      "It also changes APP_VERSION, GIT_SHA, RUNTIME_VERSION and build.",
    );
    expect(pairs[0].rows.find(({ key }) => key === "GIT_SHA")).toMatchObject({
      noise: true,
      reason: "It comes with the image.",
    });
  });

  test("nothing folds if one side's was not captured", async () => {
    const before = await host("healthy");
    const bare = await readJson(before.containers.map(({ source }) => source.documents[0]));
    expect(shownIn(compareSnapshots(bare, await host("after-upgrade")).pairs[0].rows)).toContain("GIT_SHA");
  });
});

describe("a rename", () => {
  const settings = (word) => ({
    DB: `db.${word}.internal`,
    BUCKET: `acme-${word}`,
    MODE: word,
    NODE_ENV: "production",
  });

  test.each([
    ["blue", "green"],
    ["staging", "production"],
    ["eu-west", "us-east"],
  ])("from %s to %s is said once, and a value that it missed leads", async (from, to) => {
    const sides = [
      app(`shop-${from}`, { ...settings(from), A: "1", CACHE: `cache.${from}.internal` }),
      app(`shop-${to}`, { ...settings(to), A: "2", CACHE: `cache.${from}.internal` }),
    ];
    for (const [before, after] of [sides, sides.toReversed()]) {
      const { renames, pairs } = await between(before, after);
      expect([renames.length, shownIn(pairs[0].rows)]).toEqual([1, ["CACHE (pattern)", "A"]]);
    }
  });

  test("is folded where both sides have the same fault, and the report says what breaks it", async () => {
    const text = JSON.stringify((await host("no-shared-network")).containers.map(({ source }) => source.documents[0]));
    const sides = ["blue", "green"].map((colour) => JSON.parse(text.replace(/shop(?=[-_"])/g, `shop-${colour}`)));
    for (const side of sides) side[0].Config.Env.push("PAY_URL=https://pay.blue.example");
    const comparison = await between(...sides);
    expect(shownIn(comparison.pairs.flatMap(({ rows }) => rows))).toEqual(["PAY_URL (pattern)"]);
    expect(markdownComparison(comparison)).toContain("still says “blue”");
  });

  test("one side may have no word", async () => {
    const { renames, pairs } = await between(
      app("shop-staging", { DB: "db-staging.internal", URL: "https://staging.shop.example" }),
      app("shop", { DB: "db.internal", URL: "https://shop.example" }),
    );
    expect([renames, shownIn(pairs[0].rows)]).toEqual([[{ from: "staging", to: "" }], []]);
  });

  test.each([
    ["one changed host", { DB: "db.old.internal" }, { DB: "db.new.internal" }],
    ["switches", { A: "true", B: "true", C: "x-true" }, { A: "false", B: "false", C: "x-false" }],
    ["versions", { A: "a-v1", B: "b-v1", C: "c-v1" }, { A: "a-v2", B: "b-v2", C: "c-v2" }],
    [
      "a mode, also in a URL",
      { A: "require", B: "require", C: "pg://db/x?sslmode=require" },
      { A: "disable", B: "disable", C: "pg://db/x?sslmode=disable" },
    ],
    ["levels", { A: "info", B: "info", C: "info" }, { A: "debug", B: "debug", C: "debug" }],
  ])("%s: none", async (_, before, after) => {
    const { renames, pairs } = await between(app("shop", before), app("shop", after));
    expect([renames, shownIn(pairs[0].rows)]).toEqual([[], Object.keys(before)]);
  });

  test("two tags stay two images, and two dumps that differ only by it still differ", async () => {
    const { pairs } = await between(
      app("shop-dev", {}, { image: "app:dev" }),
      app("shop-live", {}, { image: "app:live" }),
    );
    expect(shownIn(pairs[0].rows)).toEqual(["Image"]);
    expect(differs(await between(app("shop-dev", {}), app("shop-live", {})))).toBe(true);
  });
});

test("first what the log names, then what the failing side lacks, then the rest", async () => {
  const after = await readSnapshot([
    {
      path: "a.json",
      content: new Blob([JSON.stringify(app("shop", { A: "2", Z_POOL: "0" }, { state: exited(1), image: "app:2" }))]),
    },
    { path: "shop-app-1.log", content: new Blob(["starting with A\nerror: Z_POOL must be positive\n"]) },
  ]);
  const before = await readJson(app("shop", { A: "1", M_GONE: "x", Z_POOL: "5" }, { image: "app:1" }));
  expect(shownIn(compareSnapshots(before, after).pairs[0].rows)).toEqual([
    "Z_POOL (log)",
    "M_GONE (missing)",
    "Image",
    "A",
  ]);
  expect(shownIn(compareSnapshots(after, before).pairs[0].rows)).toEqual([
    "Z_POOL (log)",
    "M_GONE (missing)",
    "Image",
    "A",
  ]);
});

test("no change is lost to folding or ranking: each is still a row", async () => {
  const sides = [
    [await host("healthy"), await host("after-upgrade")],
    [await cluster("healthy"), await cluster("rollout-wrong-host")],
    [await read("edge/files/staging.json"), await read("edge/files/prod.json")],
  ];
  for (const { before, after, rows } of sides.flatMap((both) => compareSnapshots(...both).pairs).filter(({ by }) => by))
    expect(rows.map(idOf)).toEqual(expect.arrayContaining(compareContainers(before, after).filter(isChange).map(idOf)));
});

describe("inside one dump", () => {
  test.each(["get.json.gz", "describe.txt"])("a cause quotes what the rollout changed, from %s", async (file) => {
    const [{ summary }] = explainedCauses(await cluster("rollout-wrong-host", file));
    expect(summary).toMatch(
      /Against the (last healthy|previous) revision: CACHE_HOST was `cache` and is `cahce`; LOG_LEVEL is new\.$/,
    );
  });

  test("with no old Pod left, the two templates are compared, and the old one is not called healthy", async () => {
    const whole = await cluster("rollout-wrong-host");
    const isOld = ({ documents: [{ kind, metadata, spec }] }) =>
      kind === "Pod" && metadata.name.startsWith("api") && !JSON.stringify(spec).includes("cahce");
    const snapshot = snapshotOf({ ...whole, sources: whole.sources.filter((source) => !isOld(source)) });
    const [{ summary, baseline }] = explainedCauses(snapshot);
    expect(summary).toContain("Against the previous revision: CACHE_HOST was `cache` and is `cahce`;");
    expect(containerAt(snapshot, keysOf(snapshot)(baseline.before))).toBe(baseline.before);
  });

  test("a healthy replica is the measure of a failing one", async () => {
    const replica = (number, more) =>
      inspectEntry({ name: `shop-app-${number}`, labels: composeLabels("shop", "app", []), ...more });
    const [{ summary }] = explainedCauses(
      await readJson([replica(1, { env: { A: "1" } }), replica(2, { state: exited(1) })]),
    );
    expect(summary).toContain("Against a healthy replica: A is gone.");
  });
});

describe("the compose file", () => {
  const findings = (snapshot) =>
    snapshot.containers.flatMap((each) => findingsOf(each, snapshot)).filter(({ id }) => id.startsWith("compose-"));

  test("a changed variable and limit, and a service that was never made, masked or not", async () => {
    const snapshot = await host("file-not-applied");
    for (const each of [snapshot, ...(await maskSnapshots([snapshot]))]) {
      const { pairs, resources } = compareWithFile(each);
      expect(commonChanges(pairs).map(({ row: { key, before } }) => `${key} ${before}`)).toEqual([
        "POOL_SIZE 40",
        "Memory limit 256 MiB",
      ]);
      expect(resources.map(({ name }) => name)).toEqual(["backup"]);
      expect(dashboardOf(each).drift).toBe([...pairs, ...resources].flatMap(({ rows }) => rows).length);
      expect(
        findings(each)
          .map(({ id }) => id)
          .sort(),
      ).toEqual([...Array(2).fill("compose-drift"), "compose-service-absent"]);
    }
  });

  test("a stale tag, unless an override may explain it", async () => {
    const file = { name: "shop", services: { app: { image: "docker.io/library/app:2" } } };
    const running = (image, files) =>
      app(
        "shop",
        {},
        { image, labels: { ...composeLabels("shop", "app", []), "com.docker.compose.project.config_files": files } },
      );
    const details = async (...args) => findings(await readJson([running(...args), file])).map(({ detail }) => detail);
    expect(await details("app:1", "/s/compose.yaml")).toEqual([
      "Image is app:1, and the file says docker.io/library/app:2.",
    ]);
    expect(await details("app:2", "/s/compose.yaml")).toEqual([]);
    expect(await details("app:1", "/s/compose.yaml,/s/compose.override.yaml")).toEqual([]);
  });

  test("a file without a name is not taken for a project that runs other images", async () => {
    const file = { services: { app: { image: "blog:2" }, db: { image: "mysql" } } };
    expect(findings(await readJson([app("shop", {}, { image: "shop:1" }), file]))).toEqual([]);
    expect(findings(await readJson([app("shop", {}, { image: "blog:1" }), file]))).toHaveLength(2);
  });

  test("a stack that matches it shows nothing", async () => {
    const snapshot = await host("healthy");
    for (const each of [snapshot, ...(await maskSnapshots([snapshot]))])
      expect([findings(each), differs(compareWithFile(each))]).toEqual([[], false]);
  });
});

describe("around the containers", () => {
  const changed = ({ resources }) =>
    resources.flatMap(({ kind, name, rows }) =>
      rows.filter(isShown).map(({ key, after }) => `${kind} ${name} ${key}: ${after}`),
    );

  test("a Service's selector, across two namespaces", async () => {
    expect(changed(compareSnapshots(await cluster("healthy"), await cluster("selector-typo")))).toEqual([
      "Service cache Selector: app=redis",
    ]);
  });

  const configMap = (namespace, name, more) => ({
    apiVersion: "v1",
    kind: "ConfigMap",
    metadata: { namespace, name },
    ...more,
  });

  test("two ConfigMaps that a rename gives one name are both compared", async () => {
    const side = (project, size) => [
      app(project, {}),
      configMap(project, "app", { data: { A: "1" } }),
      configMap(project, "app-staging", { data: { B: size } }),
    ];
    expect(changed(await between(side("shop", "1"), side("shop-staging", "2")))).toEqual([
      "ConfigMap app-staging B: 2",
    ]);
  });

  test("binary data is not called the same", async () => {
    const side = (key) => [app("shop", {}), configMap("shop", "app", { binaryData: { key } })];
    expect((await between(side("AAAA"), side("AAAB"))).resources[0].rows.map(({ kind }) => kind)).toEqual(["unknown"]);
  });

  test("the engine", async () => {
    const info = (ServerVersion, CgroupVersion) => [
      app("shop", {}),
      { Name: "h", Driver: "overlay2", CgroupDriver: "systemd", ServerVersion, CgroupVersion },
    ];
    expect(changed(await between(info("24.0.1", "1"), info("26.1.0", "2")))).toEqual([
      "host h Engine: Docker 26.1.0",
      "host h Cgroups: v2 (systemd)",
    ]);
  });

  test("a kind that one side did not capture is no change", async () => {
    const whole = await cluster("healthy");
    expect(
      changed(compareSnapshots(whole, await readJson(whole.containers.map(({ source }) => source.documents[0])))),
    ).toEqual([]);
  });
});

test("namesakes that were made at one moment are on two hosts, and lost no volume", async () => {
  const proxy = (letter, created) =>
    inspectEntry({ name: "proxy", generation: letter, created, mounts: [`${letter.repeat(64)}:/data`] });
  expect(shownIn((await between(proxy("a"), proxy("b"))).pairs[0].rows)).toEqual([]);
  expect(shownIn((await between(proxy("a"), proxy("b", "2026-04-01T00:00:00Z"))).pairs[0].rows)).toEqual(["/data"]);
});

test("two environments are two sides, and two halves of a stack are not", async () => {
  const sidesOf = async (...lists) => areSides(await Promise.all(lists.map(readJson)), await readJson(lists.flat()));
  const [staging, prod] = ["staging", "prod"].map((name) => jsonOf(`edge/files/${name}.json`));
  expect([await sidesOf(staging, prod), await sidesOf(prod.slice(0, 1), prod.slice(1))]).toEqual([true, false]);
});

test.each([
  ["dep", "Waits for"],
  ["drvb", expect.stringMatching(/^\//)],
  ["prof", "--spring.profiles.active"],
  ["hn", "Hostname"],
])("%s1 and 2 differ in one thing", async (name, key) => {
  expect(
    shownIn(
      compareSnapshots(await read(`comparing/${name}1.json`), await read(`comparing/${name}2.json`)).pairs[0].rows,
    ),
  ).toEqual([key]);
});
