import type { Command, Container, EnvVar, Mount, Port } from "@/lib/model/container";
import type { Ref } from "@/lib/model/source";
import { valueAt, type Json } from "@/lib/util/json";
import { numberOf } from "../../common/fields";
import type { PodContainer, PodDocument } from "./schema";

type Variable = NonNullable<PodContainer["env"]>[number];
type Volume = NonNullable<NonNullable<PodDocument["spec"]>["volumes"]>[number];

const PROPAGATIONS = new Map<unknown, string>([
  ["HostToContainer", "rslave"],
  ["Bidirectional", "rshared"],
]);

// What the Pod's author declared.

export function declaredCommand(spec: PodContainer | undefined, at: Ref): Command | null {
  const [command, args] = [spec?.command ?? [], spec?.args ?? []];
  if (command.length + args.length === 0) return null;
  return {
    argv: [...command, ...args].map((word) => String(word ?? "")),
    at: [...command.map((_, i) => `${at}/command/${i}`), ...args.map((_, i) => `${at}/args/${i}`)],
    entrypointLength: command.length,
    partial: command.length === 0,
  };
}

export function declaredEnv(spec: PodContainer, at: Ref, pod: PodDocument): EnvVar[] {
  return (spec.env ?? []).map((variable, i) => variableOf(variable, `${at}/env/${i}`, pod));
}

export function declaredImports(spec: PodContainer | undefined, at: Ref): Container["envFrom"] {
  return (spec?.envFrom ?? []).map(({ secretRef, configMapRef, prefix }, i) => ({
    from:
      (secretRef ? `Secret ${secretRef.name}` : `ConfigMap ${configMapRef?.name}`) +
      (prefix ? `, with prefix ${prefix}` : ""),
    kind: secretRef ? "Secret" : "ConfigMap",
    name: (secretRef ?? configMapRef)?.name ?? "",
    prefix: prefix ?? "",
    at: `${at}/envFrom/${i}`,
  }));
}

export function declaredMounts(spec: PodContainer, at: Ref, pod: PodDocument): Mount[] {
  const volumes = new Map(pod.spec?.volumes?.map((volume) => [volume.name, volume]));
  return (spec.volumeMounts ?? []).map((mount, i): Mount => {
    const volume = volumes.get(mount.name);
    const subPath = mount.subPath || mount.subPathExpr;
    return {
      destination: mount.mountPath,
      ...(volume ? backingOf(volume) : { type: null, source: null }),
      name: mount.name ?? null,
      readOnly: Boolean(mount.readOnly || volume?.persistentVolumeClaim?.readOnly),
      propagation: PROPAGATIONS.get(mount.mountPropagation) ?? null,
      options: subPath ? [`subPath=${subPath}`] : [],
      at: `${at}/volumeMounts/${i}`,
    };
  });
}

export function declaredPorts(spec: PodContainer, at: Ref): Port[] {
  return (spec.ports ?? []).flatMap((port, i) => {
    const number = numberOf(port.containerPort);
    if (number === undefined) return [];
    const requested = numberOf(port.hostPort) ? [{ ip: port.hostIP ?? "", port: String(port.hostPort) }] : [];
    return {
      port: number,
      protocol: (port.protocol ?? "tcp").toLowerCase(),
      name: port.name ?? null,
      requested,
      live: null,
      at: `${at}/ports/${i}`,
    };
  });
}

function variableOf({ name, value, valueFrom }: Variable, at: Ref, pod: PodDocument): EnvVar {
  if (!valueFrom) return { name, value: String(value ?? ""), at };
  const { secretKeyRef: secret, configMapKeyRef: configMap, fieldRef, resourceFieldRef } = valueFrom;
  const from = secret
    ? `Secret ${secret.name}, key ${secret.key}`
    : configMap
      ? `ConfigMap ${configMap.name}, key ${configMap.key}`
      : fieldRef
        ? `the Pod's ${fieldRef.fieldPath}`
        : resourceFieldRef
          ? `the container's ${resourceFieldRef.resource}`
          : "another source";
  const named = secret ?? configMap;
  const ref =
    named && ({ kind: secret ? "Secret" : "ConfigMap", name: named.name ?? "", key: named.key ?? "" } as const);
  const fieldValue = fieldRef?.fieldPath && fieldOf(pod, fieldRef.fieldPath);
  return { name, value: null, from, ...(ref && { ref }), ...(fieldValue && { fieldValue }), at };
}

/** Such as `spec.nodeName` or `metadata.labels['app']`. */
function fieldOf(pod: PodDocument, path: string): string | undefined {
  const [, dotted = "", key] = /^([\w.]+)(?:\['(.+)'\])?$/.exec(path) ?? [];
  const value = valueAt(pod as Json, ...dotted.split("."), ...(key ? [key] : []));
  return typeof value === "string" ? value : undefined;
}

function backingOf(volume: Volume): Pick<Mount, "type" | "source"> {
  const { hostPath, configMap, secret, persistentVolumeClaim: claim, nfs } = volume;
  const type = Object.keys(volume).find((key) => key !== "name") ?? "emptyDir";
  const source =
    hostPath?.path ?? configMap?.name ?? secret?.secretName ?? claim?.claimName ?? (nfs && `${nfs.server}:${nfs.path}`);
  return { type, source: source ?? null };
}
