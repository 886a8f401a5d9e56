import { blankContainer, type Container, type Source, type Workload } from "@/lib/model/container";
import { valueAt } from "@/lib/model/json";
import { labelsOf } from "./common";
import type { Format } from "./format";
import { eventsOf } from "./pod/events";
import { podLeaves } from "./pod/leaves";
import { CONTAINER_LISTS, POD_CORE_FIELDS, podSchema, type Pod } from "./pod/schema";
import { applySettings } from "./pod/settings";
import { applySpec } from "./pod/spec";
import { applyState } from "./pod/state";
import { validate } from "./validate";

export const kubernetesPod: Format = {
  matches(document) {
    if (typeof document.kind === "string") return document.kind.toLowerCase() === "pod";
    // The items of a kubelet's PodList have no kind.
    return Array.isArray(valueAt(document, "spec", "containers") ?? valueAt(document, "status", "containerStatuses"));
  },
  schema: podSchema,
  leaves: podLeaves,
  read: (source, warn) => readPod(source, validate(podSchema, source.documents[0] ?? {}, POD_CORE_FIELDS, warn)),
};

function readPod(source: Source, pod: Pod): Container[] {
  const isCut = source.cutAt !== undefined;
  const showsLabels = !pod.described || Boolean(pod.metadata?.labels ?? pod.metadata?.annotations);
  const labels =
    pod.metadata && showsLabels
      ? [
          ...labelsOf(pod.metadata.labels, "/0/metadata/labels"),
          ...labelsOf(pod.metadata.annotations, "/0/metadata/annotations", true),
        ]
      : null;
  const addresses = pod.status?.podIPs?.flatMap(({ ip }) => ip ?? []) ?? (pod.status?.podIP ? [pod.status.podIP] : []);
  const network = {
    name: "pod",
    addresses,
    staticAddresses: [],
    gateway: null,
    mac: null,
    aliases: [],
    at: "/0/status/podIP",
  };

  const containers = CONTAINER_LISTS.flatMap((list) => {
    const specs = pod.spec?.[list.specs] ?? [];
    const statuses = pod.status?.[list.statuses] ?? [];
    // Joined by name, since the two lists are ordered differently.
    const specIndexes = new Map(specs.map(({ name }, i) => [name, i]));
    const statusIndexes = new Map(statuses.map(({ name }, i) => [name, i]));
    return [...new Set([...specIndexes.keys(), ...statusIndexes.keys()])].map((name) => {
      const [specIndex = -1, statusIndex = -1] = [specIndexes.get(name), statusIndexes.get(name)];
      const [spec, status] = [specs[specIndex], statuses[statusIndex]];
      const [specAt, statusAt] = [`/0/spec/${list.specs}/${specIndex}`, `/0/status/${list.statuses}/${statusIndex}`];
      const container = blankContainer(pod.described ? "kubectl-describe" : "kubernetes-pod", "kubectl", source);
      const coverage = isCut ? "cut" : "declared";
      container.name = name || null;
      container.id = status?.containerID?.replace(/^[\w-]+:\/\//, "") || null;
      container.image = spec?.image || status?.image || null;
      container.imageId = status?.imageID?.replace(/^[\w-]+:\/\//, "") || null;
      container.labels = labels;
      container.networks = pod.status && addresses.length > 0 ? [network] : null;
      container.incomplete = { env: coverage, mounts: coverage, ports: coverage, labels: coverage };
      if (isCut) container.incomplete.command = "cut";
      container.workload = {
        kind: "pod",
        group: pod.metadata?.namespace ?? "",
        pod: pod.metadata?.name ?? pod.metadata?.generateName ?? null,
        name,
        replica: null,
        role: roleOf(list.specs, spec?.restartPolicy),
      };
      container.at = {
        name: `${spec ? specAt : statusAt}/name`,
        image: `${spec ? specAt : statusAt}/image`,
        id: `${statusAt}/containerID`,
        imageId: `${statusAt}/imageID`,
      };
      applyState(container, pod, status, statusAt);
      if (spec) {
        applySpec(container, pod, spec, specAt);
        applySettings(container, pod, spec, specAt, !isCut && !pod.described);
      }
      return container;
    });
  });

  const names = containers.map(({ name }) => name ?? "");
  for (const [part, container] of containers.entries()) {
    container.part = part;
    if (pod.described) container.events = eventsOf(pod, container, names);
  }
  return containers;
}

function roleOf(
  list: (typeof CONTAINER_LISTS)[number]["specs"],
  restartPolicy: string | null | undefined,
): Workload["role"] {
  if (list === "containers") return null;
  return list === "ephemeralContainers" ? "ephemeral" : restartPolicy === "Always" ? "sidecar" : "init";
}
