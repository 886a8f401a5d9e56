import { join } from "node:path";
import { create } from "jsondiffpatch";
import { atMost, medians, run, timed } from "./measure.js";

const measureOnce = (subjectsUrl, file, how, key) => () =>
  JSON.parse(run(process.execPath, join(import.meta.dirname, "read-once.js"), subjectsUrl, file, how))[key];

async function reading(work, subjectsUrl, subject, large, small) {
  const once = (...args) => measureOnce(subjectsUrl, ...args);
  const [ours, bare, tenth] = await medians(
    5,
    once(large, subject, "ms"),
    once(large, "bare", "ms"),
    once(small, subject, "ms"),
  );
  atMost(`${work.name}, beside \`JSON.parse\``, ours, bare, "ms", work.limit);
  atMost(
    "the same, peak memory",
    ...(await medians(1, once(large, subject, "mib"), once(large, "bare", "mib"))),
    "MiB",
    2,
  );
  atMost("the same, 5,000 beside 500", ours, tenth, "ms", 11);
}

export async function read({ files, subjectsUrl }) {
  await reading(
    { name: "read, validate and judge 5,000", limit: 4 },
    subjectsUrl,
    "summariesOf",
    files[5000],
    files[500],
  );
  const times = await medians(
    5,
    ...["countedSummariesOf", "bare"].map((how) => measureOnce(subjectsUrl, files[5000], how, "ms")),
  );
  atMost("read and judge 5,000 and count their findings, beside `JSON.parse`", ...times, "ms", 4);
}

export const readCluster = ({ clusters, subjectsUrl }) =>
  reading(
    { name: "read a cluster of 5,000 Pods and find its causes", limit: 4 },
    subjectsUrl,
    "causesOf",
    clusters[5000],
    clusters[500],
  );

export async function compare({ subjects: { fleet, readSnapshot, comparisonJson } }) {
  const hosts = [fleet(500), fleet(500, "other").reverse()].map((entries) =>
    Buffer.from(JSON.stringify(entries, null, 4)),
  );
  const differ = create({ objectHash: (item, index) => item.Name ?? item.Destination ?? `#${index}` });
  const dumps = await Promise.all(hosts.map((content) => readSnapshot([{ path: "", content }])));
  const parsed = hosts.map((content) => JSON.parse(content));
  const times = await medians(
    9,
    () => timed(() => comparisonJson(...dumps)),
    () => timed(() => differ.diff(...parsed)),
  );
  atMost("compare two hosts of 500, both already read, beside jsondiffpatch", ...times, "ms", 1);
}

/** Ten times the Pods and ten times the keys make ten times the input, and a hundred times the pairs of both. */
export async function envFrom({ subjects: { cluster, readSnapshot, causesOf, prepareOne } }) {
  const cost = (pods, keys) => {
    const list = cluster(pods);
    const data = Object.fromEntries(Array.from({ length: keys }, (_, i) => [`SETTING_${i}`, `value-${i}`]));
    const own = list.items.filter(({ kind }) => kind === "Pod");
    for (const pod of own) {
      delete pod.metadata.ownerReferences;
      pod.metadata.namespace = "all";
      pod.spec.containers[0].envFrom = [{ configMapRef: { name: "settings" }, prefix: "APP_" }];
    }
    const metadata = { name: "settings", namespace: "all" };
    const service = { kind: "Service", metadata, spec: { ports: [{ port: 80 }] } };
    const content = Buffer.from(JSON.stringify([...own, service, { kind: "ConfigMap", metadata, data }]));
    return () =>
      timed(async () => {
        const snapshot = await readSnapshot([{ path: "", content }]);
        causesOf(snapshot);
        await prepareOne({ snapshot });
      });
  };
  const times = await medians(3, cost(10_000, 2000), cost(1000, 200));
  atMost("read, judge and redact 10,000 Pods that import 2,000 keys, beside a tenth of each", ...times, "ms", 11);
}

const HOSTILE = [
  "a",
  " ",
  "a=",
  "-a ",
  '"',
  "\\",
  "://",
  "a:",
  "@",
  "/a",
  "${",
  "eyJ",
  "password=",
  "xoxb-a-",
  "\n ",
  "{",
  "1",
  "a,",
  "mount ",
  "exec ",
  'user_a="',
  "login a ",
  "$(A)",
  "\npasswords: [a,",
  "password a ",
  "<token>",
  "['a', ",
  "[a b ",
  "aB3xK9mQ2vLp/",
  "Aa1!",
];

/** A value ten times as long should take about ten times as long. Quadratic time would show as a hundred. */
export async function longValues({
  subjects: { inspectEntry, readSnapshot, analysisJson, comparisonJson, prepareOne },
}) {
  const cost = (unit, size) =>
    timed(async () => {
      const value = unit.repeat(size / unit.length);
      const entry = inspectEntry({
        name: "a",
        env: { DB_HOST: value, WEBHOOK_URL: value, TOKEN: `${value}x` },
        cmd: ["sh", "-c", value],
        labels: { a: value },
        mounts: [`/${value}:/${value}`],
        state: { Status: "created", Error: value },
      });
      const [dump, plain] = await Promise.all(
        [entry, inspectEntry({ name: "a" })].map((one) =>
          readSnapshot([{ path: "", content: Buffer.from(JSON.stringify(one)) }]),
        ),
      );
      analysisJson(dump);
      comparisonJson(dump, plain);
      await prepareOne({ snapshot: dump });
      for (const lead of ["", '{"a":', "kind: Pod\n", "Name: a\nNamespace: b\n"])
        await readSnapshot([{ path: "", content: Buffer.from(lead + value) }]).catch(() => {});
    });
  await cost("a", 1000);
  let worst = { long: 0 };
  for (const unit of HOSTILE) {
    const [short, long] = [await cost(unit, 100_000), await cost(unit, 1_000_000)];
    if (!(long / short < worst.long / worst.short)) worst = { unit, short, long };
  }
  atMost(`1 MB values beside 100 KB, the worst of ${HOSTILE.length} patterns`, worst.long, worst.short, "ms", 30);
}
