import { docker, pod, podDocument, read, readJson } from "@/fixtures/helpers";
import { edgesIn } from "@/lib/graph/edges";
import { workloadKey } from "@/lib/model/workload";
import { inspectEntry } from "@/lib/samples/inspect-entry";
import { storageOf } from "@/lib/views/dashboard/storage";
import { describe, expect, test } from "vitest";
import { readText } from "./read";
import { snapshotOf } from "./sources";

const ownedBy = (kind, name) => ({ ownerReferences: [{ kind, name, controller: true }] });

test.each([
  ["api-https", { uid: "1" }, "shop/api-https/app"],
  ["api-https", {}, "shop/api-https/app"],
  ["api-7d9f8c6b5d-x4k2p", { uid: "1" }, "shop/api-7d9f8c6b5d-x4k2p/app"],
  ["api-7d9f8c6b5d-x4k2p", {}, "shop/api/app"],
  ["api-https-x4k2p", ownedBy("DaemonSet", "api-https"), "shop/api-https/app"],
  ["api-59c7-x4k2p", { ...ownedBy("ReplicaSet", "api-59c7"), labels: { "pod-template-hash": "59c7" } }, "shop/api/app"],
  ["sum-29123456-x4k2p", ownedBy("Job", "sum-29123456"), "shop/sum/app"],
  ["db-1", ownedBy("StatefulSet", "db"), "shop/db-1/app"],
])("the Pod %s with %j is the workload %s", (name, metadata, key) => {
  expect(workloadKey(pod({}, {}, { metadata: { name, ...metadata } }))).toBe(key);
});

test("a runtime's dump of a Pod's container joins the Pod's history", () => {
  const labels = {
    "io.kubernetes.pod.name": "web-7d9f8c6b5d-x4k2p",
    "io.kubernetes.pod.namespace": "shop",
    "io.kubernetes.container.name": "app",
  };
  expect(workloadKey(docker({ labels }))).toBe(workloadKey(pod()));
});

describe("two Pods of one name share", () => {
  const mounting = (volume, namespace, nodeName) =>
    podDocument(
      { volumeMounts: [{ name: "v", mountPath: "/v" }] },
      {},
      { metadata: { namespace }, spec: { nodeName, volumes: [{ name: "v", ...volume }] } },
    );
  const shared = (volume, [first, second]) =>
    storageOf(
      snapshotOf({
        sources: [mounting(volume, "a", first), mounting(volume, "b", second)].map((document) => ({
          documents: [document],
        })),
        files: [],
        notices: [],
      }),
    )
      .filter(({ isShared }) => isShared)
      .map(({ name }) => name);

  test("no emptyDir", () => expect(shared({ emptyDir: {} }, ["n1", "n1"])).toEqual([]));
  test("a host path only on one node", () => {
    expect(shared({ hostPath: { path: "/data" } }, ["n1", "n2"])).toEqual([]);
    expect(shared({ hostPath: { path: "/data" } }, ["n1", "n1"])).toEqual(["/data on n1"]);
  });
});

test("a Pod is a resource that owns its containers", async () => {
  const snapshot = await read("describe-pod.txt");
  const { containers, resources } = snapshot;
  expect(resources).toMatchObject([{ kind: "Pod", owner: { kind: "ReplicaSet" } }]);
  expect(
    edgesIn(snapshot)
      .filter(({ type }) => type === "owns")
      .map(({ to }) => to),
  ).toEqual(containers);
});

test.each([
  ["an inspect entry", inspectEntry({ name: "a", host: { Ulimits: [{ Soft: 1 }], Memory: [] } })],
  ["a Pod", podDocument({ env: [{ value: "nameless" }], tty: "yes" })],
])("the sections of %s are the same whether they are checked at once or when read", async (_, document) => {
  const [eager, lazy] = [await readJson(document), await readText(JSON.stringify(document), { lazy: true })];
  expect([eager.notices.map(({ code }) => code), lazy.notices]).toEqual([["field-ignored"], []]);
  expect(structuredClone(lazy.containers)).toEqual(structuredClone(eager.containers));
});
