import type { Command, EnvVar, Label, Port, Ref, Workload } from "@/lib/model/container";
import { isObject, pointerSegment, valueAt, type Json, type JsonObject } from "@/lib/model/json";
import type { TextMap } from "./fields";

export function envOf(entries: string[], at: Ref): EnvVar[] {
  return entries.map((entry, i) => {
    const equals = entry.indexOf("=");
    if (equals === -1) return { name: entry, value: null, at: `${at}/${i}` };
    return { name: entry.slice(0, equals), value: entry.slice(equals + 1), at: `${at}/${i}` };
  });
}

export function commandOf(argv: string[], at: Ref): Command {
  return { argv, at: argv.map((_, i) => `${at}/${i}`), entrypointLength: null, partial: false };
}

export function labelsOf(values: TextMap, at: Ref, annotation = false): Label[] {
  if (!values) return [];
  return Object.keys(values).map((name) => ({
    name,
    value: String(values[name] ?? ""),
    annotation,
    at: at + pointerSegment(name),
  }));
}

export function labelValue(labels: Label[] | null, name: string): string | undefined {
  return labels?.find((label) => label.name === name)?.value;
}

/** A kubelet annotation, which dockershim stores as a label with a prefix. */
export function kubeletAnnotation(labels: Label[] | null, name: string): Label | undefined {
  const [plain, prefixed] = [`io.kubernetes.${name}`, `annotation.io.kubernetes.${name}`];
  return labels?.find((label) => label.name === plain || label.name === prefixed);
}

/** The ports that the Pod declared, which the kubelet notes in an annotation. */
export function kubeletPorts(labels: Label[] | null): Port[] | null {
  const label = kubeletAnnotation(labels, "container.ports");
  const declared = parseEmbedded(label?.value);
  if (!label || !Array.isArray(declared)) return null;
  return declared.filter(isObject).flatMap(({ containerPort, protocol, name, hostPort, hostIP }) => {
    if (typeof containerPort !== "number") return [];
    const requested =
      hostPort && typeof hostPort !== "object"
        ? [{ ip: typeof hostIP === "string" ? hostIP : "", port: String(hostPort) }]
        : [];
    return {
      port: containerPort,
      protocol: typeof protocol === "string" ? protocol.toLowerCase() : "tcp",
      name: typeof name === "string" ? name : null,
      requested,
      live: null,
      at: label.at,
    };
  });
}

/** The state word of what crictl inspects, such as `CONTAINER_EXITED`, or "" in any other document. */
export function criStateOf(document: JsonObject): string {
  const state = valueAt(document, "status", "state");
  return typeof state === "string" ? state : "";
}

export function parseEmbedded(json: string | undefined): Json | undefined {
  try {
    return json === undefined ? undefined : (JSON.parse(json) as Json);
  } catch {
    return undefined;
  }
}

/** What compose, swarm or the kubelet say the container is. */
export function workloadOf(labels: Label[] | null): Workload | null {
  if (!labels?.length) return null;
  const value = (name: string): string | undefined => labelValue(labels, name);
  const pod = value("io.kubernetes.pod.name") ?? value("io.kubernetes.cri.sandbox-name");
  if (pod !== undefined) {
    const kind = value("io.kubernetes.docker.type") ?? value("io.kubernetes.cri.container-type");
    const name = value("io.kubernetes.container.name") ?? value("io.kubernetes.cri.container-name") ?? "POD";
    const group = value("io.kubernetes.pod.namespace") ?? value("io.kubernetes.cri.sandbox-namespace") ?? "";
    return { kind: "pod", group, name, pod, replica: null, role: kind?.endsWith("sandbox") ? "sandbox" : null };
  }
  const task = value("com.docker.swarm.service.name");
  if (task !== undefined) {
    const replica = value("com.docker.swarm.task.name")?.split(".").at(-2) ?? null;
    return {
      kind: "swarm",
      group: value("com.docker.stack.namespace") ?? task,
      name: task,
      replica,
      pod: null,
      role: null,
    };
  }
  const [group, name] = [value("com.docker.compose.project"), value("com.docker.compose.service")];
  if (group === undefined || name === undefined) return null;
  return {
    kind: "compose",
    group,
    name,
    replica: value("com.docker.compose.container-number") ?? null,
    pod: null,
    role: null,
  };
}

export function capabilityNames(names: string[]): string[] {
  return names.map((name) => name.toUpperCase().replace(/^CAP_/, ""));
}

export function cpusOf(quota: number | undefined, period: number | undefined): number {
  return quota !== undefined && quota > 0 ? quota / (period || 100_000) : 0;
}

export function ulimitOf(name: string, soft: unknown, hard: unknown): string {
  return `${name.toLowerCase().replace(/^rlimit_/, "")}=${String(soft ?? 0)}:${String(hard ?? 0)}`;
}
