import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { containerOf, docker, exited, jsonOf, mask, pod, podDocument, read, seeded } from "@/fixtures/helpers";
import { composeLabels, kubeletEnv } from "@/lib/samples/inspect-entry";
import { crashLoopEntry } from "@/lib/samples/samples";
import { isChange, isShown } from "./change";
import { compareContainers } from "./compare";
import { matrixOf } from "./matrix";
import { pairContainers } from "./pairing";

const shown = (a, b) =>
  compareContainers(a, b)
    .filter(isShown)
    .map(({ section, key, kind }) => `${section} ${key} ${kind}`);
const between = (a, b) => shown(docker({ name: "a", ...a }), docker({ name: "b", ...b }));
const rowOf = (a, b, key) => compareContainers(a, b, { unchanged: true }).find((row) => row.key === key);
const volume = (digit) => [`${digit.repeat(64)}:/data`];

describe("by meaning", () => {
  test.each([
    ["--k=v and --k v", { cmd: ["a", "--k=v", "--x"] }, { cmd: ["a", "--x", "--k", "v"] }, []],
    ["a list in another order", { cmd: ["a", "--c=x=1,y=1"] }, { cmd: ["a", "--c=y=1,x=1"] }, []],
    [
      "repeated flags in another order",
      { cmd: ["a", "-f", "1", "-f", "2"] },
      { cmd: ["a", "-f", "2", "-f", "1"] },
      ["args -f changed"],
    ],
    [
      "positionals in another order",
      { cmd: ["cp", "x", "y"] },
      { cmd: ["cp", "y", "x"] },
      ["args positional arguments changed"],
    ],
    [
      "a moved service",
      { env: kubeletEnv("db", "10.0.0.1", [[1, "tcp"]]) },
      { env: kubeletEnv("db", "10.0.0.2", [[1, "tcp"]]) },
      ["services db changed"],
    ],
    [
      "a flag that crossed -jar",
      { cmd: ["java", "-Dx=1", "-jar", "a"] },
      { cmd: ["java", "-jar", "a", "-Dx=1"] },
      ["args -Dx changed"],
    ],
    [
      "a HOSTNAME that was chosen",
      { env: { HOSTNAME: "0.0.0.0" } },
      { env: { HOSTNAME: "localhost" } },
      ["env HOSTNAME changed"],
    ],
    ["a changed URL", { env: { U: "redis://a" } }, { env: { U: "redis://b" } }, ["env U changed"]],
    ["a trailing CR", { env: { U: "a" } }, { env: { U: "a\r" } }, ["env U changed"]],
    ["a mount's mode", { mounts: ["/a:/b:ro"] }, { mounts: ["/a:/b"] }, ["mounts /b changed"]],
    ["two containers' anonymous volumes", { mounts: volume("a") }, { mounts: volume("b") }, []],
    [
      "a container made again",
      { mounts: volume("a") },
      { name: "a", generation: "2", created: "2026-03-13T00:00:00Z", mounts: volume("b") },
      ["mounts /data changed"],
    ],
    [
      "a limit with its swap",
      { host: { Memory: 2, MemorySwap: 4 } },
      { host: { Memory: 1, MemorySwap: 2 } },
      ["limits Memory limit changed"],
    ],
    [
      "two spellings of defaults",
      { image: "nginx", config: { User: "0" }, host: { NetworkMode: "default", PidsLimit: -1 } },
      { image: "nginx", host: { RestartPolicy: { Name: "" } } },
      [],
    ],
    ["a new image with its id", { image: "a:1" }, { image: "a:2" }, ["image Image changed"]],
    [
      "a field that no section knows",
      { host: { OomScoreAdj: 0 } },
      { host: { OomScoreAdj: 500, Future: "x" } },
      ["other HostConfig.Future added", "other HostConfig.OomScoreAdj changed"],
    ],
    [
      "causes before labels",
      { labels: { a: "1" }, env: { A: "1" } },
      { labels: { a: "2" }, env: { A: "2" } },
      ["env A changed", "labels a changed"],
    ],
  ])("%s", (_, a, b, expected) => {
    expect(between(a, b)).toEqual(expected);
  });

  test("a list says which items changed, and the flag is one row", () => {
    const rows = compareContainers(docker({ cmd: ["a", "--c=x,y"] }), docker({ cmd: ["a", "--c=x,z"] }));
    expect(rows.filter((row) => `${row.before}`.includes("x,y"))).toMatchObject([{ key: "--c", reason: "− y  + z" }]);
  });

  test("two replicas of a Pod do not differ", () => {
    const replica = (suffix, ip) =>
      pod(
        {
          volumeMounts: [
            { name: `kube-api-access-${suffix}`, mountPath: "/var/run/secrets/kubernetes.io/serviceaccount" },
          ],
        },
        { containerID: `containerd://${suffix}` },
        {
          metadata: { name: `web-7d9f8c6b5d-${suffix}`, uid: suffix },
          spec: { nodeName: suffix, volumes: [{ name: `kube-api-access-${suffix}`, projected: {} }] },
          status: { podIP: ip },
        },
      );
    expect(shown(replica("x4k2p", "10.0.0.1"), replica("m7q2x", "10.0.0.2"))).toEqual([]);
  });
});

describe("what cannot be known", () => {
  test("a limit that one side does not record is unknown", async () => {
    const [[a], [b]] = [
      (await read("captured/docker/oom/inspect.json")).containers,
      (await read("captured/docker/oom/config.v2.json")).containers,
    ];
    expect(rowOf(a, b, "Memory limit")).toMatchObject({ kind: "unknown", before: "16 MiB", after: null });
  });

  test("a Pod does not know the image's variables, and another Pod does", () => {
    const withMode = { env: [{ name: "MODE", value: "a" }] };
    expect(rowOf(pod(), docker({ env: { MODE: "a" } }), "MODE").kind).toBe("unknown");
    expect(rowOf(pod(), pod(withMode), "MODE").kind).toBe("added");
  });

  test("a Pod and its runtime's dump do not differ", () => {
    const declared = pod(
      { command: ["app", "--mode=$(MODE)"], volumeMounts: [{ name: "c", mountPath: "/c" }] },
      {},
      { metadata: { labels: { app: "a" } }, spec: { volumes: [{ name: "c", configMap: { name: "c" } }] } },
    );
    const running = containerOf({
      status: {
        state: "CONTAINER_RUNNING",
        image: { image: "docker.io/library/app:1" },
        labels: {},
        mounts: [{ containerPath: "/c", hostPath: "/var/lib/kubelet/c", readonly: true }],
      },
      info: { runtimeSpec: { process: { args: ["app", "--mode=fast"] } } },
    });
    expect(shown(declared, running)).toEqual([]);
  });

  test("Docker and Podman agree on a container made by one command", async () => {
    const [[a], [b]] = [
      (await read("captured/docker/hardened/inspect.json")).containers,
      (await read("captured/podman/hardened.json")).containers,
    ];
    expect(shown(a, b)).toEqual(["image Image id changed", "limits Memory plus swap changed"]);
  });

  test("secrets compare truly when redacted together, and as unknown when not", async () => {
    const withUrl = (password, host = "db") => docker({ env: { URL: `pg://u:${password}@${host}/x` } });
    const [one, same, other] = await mask([withUrl("first-1"), withUrl("first-1"), withUrl("second-2")]);
    const [apart, moved] = await mask([withUrl("first-1"), withUrl("first-1", "db2")]);
    expect([same, other, apart, withUrl("first-1"), moved].map((side) => rowOf(one, side, "URL").kind)).toEqual([
      "same",
      "changed",
      "unknown",
      "unknown",
      "changed",
    ]);
  });
});

describe("properties", () => {
  const documents = [
    ...[
      "docker/kitchen-sink/inspect.json",
      "docker/healthy/inspect.json",
      "podman/kitchen-sink.json",
      "compose/before.json",
    ].map((name) => jsonOf(`captured/${name}`)[0]),
    ...["docker/kitchen-sink/config.v2.json", "other/ctr-info-hardened.json", "other/oci-config-hardened.json"].map(
      (name) => jsonOf(`captured/${name}`),
    ),
    crashLoopEntry(),
    podDocument({ args: ["--a=1"], env: [{ name: "A", value: "1" }], imagePullPolicy: "Always" }),
  ];
  const anyDocument = fc.constantFrom(...documents);
  const leavesOf = (value, path = []) =>
    value && typeof value === "object"
      ? Object.entries(value).flatMap(([key, item]) => leavesOf(item, [...path, key]))
      : [path];
  const other = (leaf) =>
    typeof leaf === "string"
      ? leaf.replace(/^2026|^0001|$/, (year) => (year ? "2027" : "x"))
      : typeof leaf === "boolean"
        ? !leaf
        : Number(leaf) + 1;

  test.each(documents)("a dump against itself is empty (%#)", (document) => {
    expect(compareContainers(containerOf(document), containerOf(structuredClone(document))).filter(isChange)).toEqual(
      [],
    );
  });

  test.each(documents)("a change to any one leaf is in the result (%#)", (document) => {
    const before = containerOf(document);
    let compared = 0;
    for (const path of leavesOf(document).filter((path) => !/^(State,Status|kind)$/.test(path.join()))) {
      const changed = structuredClone(document);
      const parent = path.slice(0, -1).reduce((node, key) => node[key], changed);
      parent[path.at(-1)] = other(parent[path.at(-1)]);
      expect(compareContainers(before, containerOf(changed)).filter(isChange), path.join(".")).not.toEqual([]);
      compared++;
    }
    expect(compared).toBeGreaterThan(10);
  });

  test("the changes are the same with and without the unchanged rows", () => {
    const containers = [...documents, ...jsonOf("captured/other/whole-host.json")].map(containerOf);
    const property = fc.property(fc.constantFrom(...containers), fc.constantFrom(...containers), (a, b) => {
      expect(compareContainers(a, b).filter(isChange)).toEqual(
        compareContainers(a, b, { unchanged: true }).filter(isChange),
      );
    });
    fc.assert(property, seeded(200));
  });

  test("swapping the sides mirrors the result", () => {
    const MIRROR = { added: "removed", removed: "added" };
    const plain = ({ section, key, kind, before, after, noise }) =>
      JSON.stringify([section, key, kind, before, after, noise]);
    const property = fc.property(anyDocument, anyDocument, (a, b) => {
      const mirrored = compareContainers(containerOf(b), containerOf(a)).map((row) => ({
        ...row,
        kind: MIRROR[row.kind] ?? row.kind,
        before: row.after,
        after: row.before,
      }));
      expect(compareContainers(containerOf(a), containerOf(b)).map(plain).sort()).toEqual(mirrored.map(plain).sort());
    });
    fc.assert(property, seeded(100));
  });

  test("shuffling unordered lists changes nothing", () => {
    const property = fc.property(
      fc.constantFrom(...documents.filter(({ HostConfig }) => HostConfig)),
      fc.gen(),
      (document, generate) => {
        const shuffled = structuredClone(document);
        for (const list of [
          shuffled.Config.Env,
          shuffled.Mounts,
          shuffled.HostConfig.Binds,
          shuffled.HostConfig.CapDrop,
          shuffled.HostConfig.Ulimits,
        ]) {
          list?.splice(0, list.length, ...generate(fc.shuffledSubarray, [...list], { minLength: list.length }));
        }
        expect(compareContainers(containerOf(document), containerOf(shuffled)).filter(isChange)).toEqual([]);
      },
    );
    fc.assert(property, seeded(50));
  });
});

describe("sets", () => {
  const names = (pairs) => pairs.map(({ before, after, by }) => [before?.name, after?.name, by]);

  test("pairs by id, then workload, then name", () => {
    const web = (name, replica) => docker({ name, labels: composeLabels("shop", "web", [], replica) });
    const before = [docker({ name: "same" }), web("shop_web_1", 1), docker({ name: "db" }), docker({ name: "old" })];
    const after = [
      docker({ name: "new" }),
      docker({ name: "db", generation: "2" }),
      web("shop-web-2", 2),
      web("shop-web-1", 1),
      docker({ name: "same" }),
    ];
    expect(names(pairContainers(before, after))).toEqual([
      ["same", "same", "id"],
      ["shop_web_1", "shop-web-1", "workload"],
      ["db", "db", "name"],
      ["old", undefined, null],
      [undefined, "new", null],
      [undefined, "shop-web-2", null],
    ]);
    expect(names(pairContainers(before, after, [[before[3], after[0]]]))).toContainEqual(["old", "new", "hand"]);
  });

  test("pairs Pods across a rollout by their owner", () => {
    const named = (name) => pod({}, {}, { metadata: { name } });
    const pairs = pairContainers(
      [named("api-7d9f8c6b5d-x4k2p"), named("web-7d9f8c6b5d-x4k2p")],
      [named("web-5c8b7f9d44-m7q2x"), named("api-5c8b7f9d44-m7q2x")],
    );
    expect(pairs.map(({ after }) => after.workload.pod)).toEqual(["api-5c8b7f9d44-m7q2x", "web-5c8b7f9d44-m7q2x"]);
  });

  test("the matrix has only what differs, and marks the odd one out", () => {
    const replicas = [{}, { env: { DEBUG: "1" } }, { state: exited(1) }, { host: { OomScoreAdj: 5 } }].map(
      (blueprint, i) => docker({ name: `r${i}`, ...blueprint }),
    );
    expect(matrixOf(replicas).rows.map(({ key, cells }) => [key, cells.findIndex(({ odd }) => odd)])).toEqual([
      ["DEBUG", 1],
      ["Status", 2],
      ["HostConfig.OomScoreAdj", 3],
    ]);
  });
});

describe("changes that look like none", () => {
  const variable = (name, value) => ({ name, value });
  const [first, second] = [{ secretRef: { name: "a" } }, { configMapRef: { name: "b" } }];

  test.each([
    [{}, { host: { MemorySwappiness: 0 } }, ["other HostConfig.MemorySwappiness changed"]],
    [{ host: { MemorySwappiness: null } }, { host: { MemorySwappiness: -1 } }, []],
    [{}, { host: { MaskedPaths: [] } }, ["security Other security options changed"]],
    [{}, { config: { MacAddress: "de:ad:be:ef:00:01" } }, ["network Fixed MAC address changed"]],
    [{}, { config: { MacAddress: "02:42:ac:11:00:02" } }, []],
    [{ host: { PidMode: "container:a" } }, { host: { PidMode: "container:b" } }, ["security PID namespace changed"]],
    [
      { image: "a:1", labels: { "org.opencontainers.image.version": "1" } },
      { image: "a:2", labels: { "org.opencontainers.image.version": "2" } },
      ["image Image changed"],
    ],
  ])("%j against %j", (a, b, expected) => expect(between(a, b)).toEqual(expected));

  test("two ids may or may not be one joined container", () => {
    const joining = (digit) => docker({ host: { NetworkMode: `container:${digit.repeat(64)}` } });
    expect(rowOf(joining("a"), joining("b"), "Networks").kind).toBe("unknown");
    expect(rowOf(joining("a"), joining("a"), "Networks").kind).toBe("same");
  });

  test("a Pod's switch that is on by default", () => {
    const off = pod({}, {}, { spec: { automountServiceAccountToken: false } });
    expect(shown(pod(), off)).toEqual(["other spec.automountServiceAccountToken added"]);
  });

  test("the order of a Pod's variables, where it decides their values", () => {
    const env = [variable("H", "db"), variable("U", "$(H)")];
    expect(shown(pod({ env }), pod({ env: env.toReversed() }))).toEqual(["env U changed"]);
    const imports = (...envFrom) => pod({ envFrom });
    expect(shown(imports(first, second), imports(second, first))).toEqual(["env order of imports changed"]);
    expect(shown(imports(first), imports(first, second))).toEqual(["env all of ConfigMap b added"]);
  });
});

test("the containers of two lone Pods pair by name", () => {
  const containersOf = (pod) =>
    ["app", "proxy"].map((name) => ({ id: null, name, workload: { kind: "pod", group: "a", pod, name } }));
  const pairs = pairContainers(containersOf("db-0"), containersOf("db-1").reverse());
  expect(pairs.map(({ before, after }) => `${before?.name} ${after?.name}`)).toEqual(["app app", "proxy proxy"]);
});
