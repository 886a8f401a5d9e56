import { childOf, entriesOf, valueOf, type Outline } from "@/lib/parse/outline";
import type { JsonObject } from "@/lib/util/json";
import { compact, conditionsIn, integerOf, linesOf, mapIn, metadataIn, selectorIn, timeOf } from "./fields";
import { podSpecIn, taintOf } from "./pod";

const ACCESS_MODES = new Map([
  ["RWO", "ReadWriteOnce"],
  ["ROX", "ReadOnlyMany"],
  ["RWX", "ReadWriteMany"],
  ["RWOP", "ReadWriteOncePod"],
]);

/** The number before or after a word, as in `1 desired | 0 available` or `0 current / 1 desired`. */
const countOf = (text: string | undefined, word: string): number | undefined =>
  integerOf(new RegExp(String.raw`(\d+) ${word}`).exec(text ?? "")?.[1]);
const listIn = (text: string | undefined): string[] =>
  text
    ?.split(",")
    .map((item) => item.trim())
    .filter(Boolean) ?? [];

function templateIn(root: Outline): JsonObject | undefined {
  const template = childOf(root, "Pod Template");
  return template && { metadata: metadataIn(template), spec: podSpecIn(template) };
}

/** A description counts running Pods and not ready ones, except for a Deployment. */
function controller(root: Outline): JsonObject {
  const replicas = valueOf(root, "Replicas");
  return {
    spec: compact({ replicas: countOf(replicas, "desired"), template: templateIn(root) }),
    status: compact({
      replicas: countOf(replicas, "(?:total|current)"),
      readyReplicas: countOf(replicas, "available"),
      desiredNumberScheduled: integerOf(valueOf(root, "Desired Number of Nodes Scheduled")),
      currentNumberScheduled: integerOf(valueOf(root, "Current Number of Nodes Scheduled")),
      conditions: conditionsIn(root),
    }),
  };
}

function service(root: Outline): JsonObject {
  const ports = root.children.flatMap(({ key, value }, i) => {
    const [, name, port, protocol] = (key === "Port" && /^(?:(\S+)\s+)?(\d+)\/(\w+)$/.exec(value)) || [];
    const target = root.children[i + 1]?.key === "TargetPort" ? root.children[i + 1]?.value.split("/")[0] : undefined;
    return port
      ? compact({
          name: name === "<unset>" ? undefined : name,
          port: Number(port),
          protocol,
          targetPort: integerOf(target) ?? target,
        })
      : [];
  });
  return {
    spec: compact({
      type: valueOf(root, "Type"),
      clusterIP: valueOf(root, "IP"),
      externalName: valueOf(root, "External Name"),
      selector: selectorIn(valueOf(root, "Selector")),
      ports,
    }),
  };
}

function endpoints(root: Outline): JsonObject {
  const addresses = (key: string): JsonObject[] =>
    entriesOf(childOf(root, "Subsets")).flatMap((line) =>
      line.key === key ? listIn(linesOf(line)[0]).map((ip) => ({ ip })) : [],
    );
  return { subsets: [{ addresses: addresses("Addresses"), notReadyAddresses: addresses("NotReadyAddresses") }] };
}

function endpointSlice(root: Outline): JsonObject {
  return {
    endpoints: entriesOf(childOf(root, "Endpoints")).map((entry) => ({
      addresses: listIn(entry.value),
      conditions: { ready: valueOf(childOf(entry, "Conditions"), "Ready") !== "false" },
    })),
  };
}

function node(root: Outline): JsonObject {
  const info = childOf(root, "System Info");
  const allocated = entriesOf(childOf(root, "Allocated resources")).flatMap(({ text }) => {
    const [, resource, amount] = /^([a-z][\w./-]*)\s+(\d\S*)/.exec(text) ?? [];
    return resource && amount ? [[resource, amount] as const] : [];
  });
  return {
    spec: {
      unschedulable: valueOf(root, "Unschedulable") === "true",
      taints: linesOf(childOf(root, "Taints")).map(taintOf),
    },
    status: compact({
      conditions: conditionsIn(root),
      addresses: entriesOf(childOf(root, "Addresses")).map(({ key, value }) => ({ type: key, address: value })),
      capacity: mapIn(childOf(root, "Capacity")),
      allocatable: mapIn(childOf(root, "Allocatable")),
      nodeInfo: compact({
        architecture: valueOf(info, "Architecture"),
        kernelVersion: valueOf(info, "Kernel Version"),
        osImage: valueOf(info, "OS Image"),
        containerRuntimeVersion: valueOf(info, "Container Runtime Version"),
        kubeletVersion: valueOf(info, "Kubelet Version"),
      }),
    }),
    described: compact({
      requests: allocated.length > 0 ? Object.fromEntries(allocated) : undefined,
      renewTime: timeOf(valueOf(childOf(root, "Lease"), "RenewTime")),
    }),
  };
}

/** A claim's description has the capacity and access modes of the volume that it got, and none while it is pending. */
function storage(root: Outline): JsonObject {
  const [namespace, name] = valueOf(root, "Claim")?.split("/") ?? [];
  const size = valueOf(root, "Capacity");
  return {
    spec: compact({
      storageClassName: valueOf(root, "StorageClass"),
      accessModes: listIn(valueOf(root, "Access Modes")).map((mode) => ACCESS_MODES.get(mode) ?? mode),
      volumeMode: valueOf(root, "VolumeMode"),
      volumeName: valueOf(root, "Volume"),
      claimRef: name ? compact({ namespace, name }) : undefined,
      capacity: size && childOf(root, "Reclaim Policy") ? { storage: size } : undefined,
    }),
    status: compact({ phase: valueOf(root, "Status") }),
  };
}

function quota(_: Outline, lines: string[]): JsonObject {
  const rows = lines
    .slice(lines.findIndex((line) => /^Resource\s+Used/.test(line)) + 2)
    .map((line) => line.trim().split(/\s+/))
    .filter(({ length }) => length === 3);
  const column = (i: number): JsonObject => Object.fromEntries(rows.map((row) => [row[0], row[i]]));
  return { status: { used: column(1), hard: column(2) } };
}

function configMap(_: Outline, lines: string[]): JsonObject {
  const text = lines.join("\n");
  const [start, binary] = [text.indexOf("\nData\n====\n"), text.lastIndexOf("\nBinaryData\n====")];
  const end = binary === -1 ? text.lastIndexOf("\nEvents:") : binary;
  const [, ...parts] = text.slice(start, end > start ? end : undefined).split(/^([\w.-]+):\n----\n/m);
  const data = parts.flatMap((key, i) => (i % 2 === 0 ? [[key, parts[i + 1]?.trimEnd() ?? ""]] : []));
  return {
    data: Object.fromEntries(data) as JsonObject,
    ...(binary !== -1 && { binaryData: keysIn(text.slice(binary)) }),
  };
}

/** A description gives the size of each value, or a service account's token itself. Only the keys are taken. */
function keysIn(text: string): JsonObject {
  return Object.fromEntries([...text.matchAll(/^(?!Events:)([\w.-]+):\s/gm)].map(([, key]) => [key, null]));
}

function secret(root: Outline, lines: string[]): JsonObject {
  return compact({ type: valueOf(root, "Type"), data: keysIn(lines.slice(lines.indexOf("====")).join("\n")) });
}

function networkPolicy(root: Outline, lines: string[]): JsonObject {
  const spec = childOf(root, "Spec");
  const isIsolated = lines.some((line) => line.includes("isolated for ingress"));
  const selector = valueOf(spec, "PodSelector") ?? "";
  // A selector with expressions would be taken for one that matches more than it does.
  if (/ (in|notin) \(|!/.test(selector)) return {};
  return {
    spec: {
      podSelector: { matchLabels: selectorIn(selector) ?? {} },
      policyTypes: listIn(valueOf(spec, "Policy Types")),
      ingress: isIsolated ? [] : [{}],
    },
  };
}

type Reader = (root: Outline, lines: string[]) => JsonObject;

/** A description does not name its kind, so that is known by a line that only it has. The first that fits decides. */
export const DESCRIBED_KINDS: [kind: string, line: RegExp, read: Reader][] = [
  ["Secret", /^Type: +\S+\n+Data\n====/m, secret],
  ["ConfigMap", /^Data\n====/m, configMap],
  [
    "CronJob",
    /^Concurrency Policy:/m,
    (root) => ({ spec: { jobTemplate: { spec: compact({ template: templateIn(root) }) } } }),
  ],
  ["Job", /^Pods Statuses:/m, controller],
  ["Deployment", /^StrategyType:/m, controller],
  ["DaemonSet", /^Desired Number of Nodes Scheduled:/m, controller],
  ["StatefulSet", /^(Update Strategy|Volume Claims):/m, controller],
  ["ReplicaSet", /^Pod Template:/m, controller],
  ["Node", /^(Unschedulable|System Info):/m, node],
  ["Service", /^Session Affinity:/m, service],
  ["Endpoints", /^Subsets:/m, endpoints],
  ["EndpointSlice", /^AddressType:/m, endpointSlice],
  ["PersistentVolume", /^Reclaim Policy:/m, storage],
  ["PersistentVolumeClaim", /^(Used|Mounted) By:/m, storage],
  [
    "StorageClass",
    /^IsDefaultClass:/m,
    (root) =>
      compact({ provisioner: valueOf(root, "Provisioner"), volumeBindingMode: valueOf(root, "VolumeBindingMode") }),
  ],
  ["ResourceQuota", /^Resource +Used +Hard/m, quota],
  ["ServiceAccount", /^Image pull secrets:/m, () => ({})],
  ["NetworkPolicy", /^ +PodSelector:/m, networkPolicy],
];
