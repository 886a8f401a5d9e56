import { causesOf } from "@/lib/diagnosis/diagnosis";
import { Graph, graphOf } from "@/lib/graph/graph";
import type { Container, Mount } from "@/lib/model/container";
import {
  referenceKey,
  type KeyValues,
  type PersistentVolume,
  type Reference,
  type VolumeClaim,
} from "@/lib/model/resource";
import type { Snapshot } from "@/lib/model/snapshot";
import { CONFIG_MISSING } from "@/lib/rules/shared-causes";
import { plural } from "@/lib/util/text";
import { formatRoughBytes } from "@/lib/util/units";
import { placesIn, type Place } from "../dashboard/places";

/** Something that a container refers to by name, and what the dump shows of it. */
export interface Referent {
  place: Place;
  /** Such as "Bound, 1 GiB". */
  detail: string;
  /** `unknown`: its kind was not captured, so its absence proves nothing. */
  state: "found" | "broken" | "unknown";
}

const MOUNTED_KINDS = new Map<string | null, "PersistentVolumeClaim" | "ConfigMap" | "Secret">([
  ["persistentVolumeClaim", "PersistentVolumeClaim"],
  ["configMap", "ConfigMap"],
  ["secret", "Secret"],
]);

function absent(snapshot: Snapshot, container: Container, reference: Reference): Referent {
  const graph = graphOf(snapshot, container);
  const key = referenceKey(reference);
  const isMissing =
    graph.lists(reference) ||
    causesOf(snapshot).some(
      ({ code, subject, scope }) =>
        code === CONFIG_MISSING.code && scope === graph.scope.name && referenceKey(subject) === key,
    );
  const place = { kind: reference.kind, name: reference.name };
  if (!isMissing) return { place, detail: "not in the dump", state: "unknown" };
  return isOptional(graph, container, reference)
    ? { place, detail: "missing, and optional", state: "unknown" }
    : { place, detail: "missing", state: "broken" };
}

function isOptional(graph: Graph, container: Container, reference: Reference, key?: string): boolean {
  const needs = graph
    .podOf(container)
    ?.spec()
    .needs.filter((need) => referenceKey(need) === referenceKey(reference) && (!key || need.key === key));
  return Boolean(needs?.length && needs.every(({ optional }) => optional));
}

/** A ConfigMap or a Secret, or one key of it. */
export function referentOf(
  snapshot: Snapshot,
  container: Container,
  { kind, name, key }: { kind: KeyValues["kind"]; name: string; key?: string },
): Referent {
  const graph = graphOf(snapshot, container);
  const reference = { kind, namespace: container.workload?.group || null, name };
  const found = graph.find(kind, reference.namespace, name);
  if (!found) return absent(snapshot, container, reference);
  const place = placesIn(snapshot).ofResource(found);
  if (key === undefined) return { place, detail: plural(found.entries.length, "key"), state: "found" };
  if (found.entries.some((entry) => entry.key === key)) return { place, detail: `key ${key}`, state: "found" };
  return isOptional(graph, container, reference, key)
    ? { place, detail: `no key ${key}, which is optional`, state: "unknown" }
    : { place, detail: `no key ${key}`, state: "broken" };
}

/** What stands behind a mount, the nearest first: a claim and its volume, a ConfigMap, a Secret, or an engine's volume. */
export function backingOf(snapshot: Snapshot, container: Container, { type, name, source }: Mount): Referent[] {
  const [graph, places] = [graphOf(snapshot, container), placesIn(snapshot)];
  const volume = type === "volume" ? graph.find("volume", null, name) : undefined;
  if (volume)
    return [
      { place: places.ofResource(volume), detail: volume.driver ? `driver ${volume.driver}` : "", state: "found" },
    ];
  const kind = MOUNTED_KINDS.get(type);
  if (!kind || !source) return [];
  if (kind !== "PersistentVolumeClaim") return [referentOf(snapshot, container, { kind, name: source })];
  const namespace = container.workload?.group || null;
  const claim = graph.find(kind, namespace, source);
  if (!claim) return [absent(snapshot, container, { kind, namespace, name: source })];
  const storage = (found: VolumeClaim | PersistentVolume): Referent => ({
    place: places.ofResource(found),
    detail: [
      found.phase === "Pending" ? "not bound" : found.phase,
      found.size && formatRoughBytes(found.size),
      found.storageClass && `class ${found.storageClass}`,
    ]
      .filter(Boolean)
      .join(", "),
    state: /^(Pending|Lost|Failed)$/.test(found.phase ?? "") ? "broken" : "found",
  });
  const bound = graph.find("PersistentVolume", null, claim.volume);
  if (bound) return [storage(claim), storage(bound)];
  const next = claim.volume
    ? { kind: "PersistentVolume", namespace: null, name: claim.volume }
    : { kind: "StorageClass", namespace: null, name: claim.storageClass };
  const storageClass = claim.volume ? undefined : graph.find("StorageClass", null, claim.storageClass);
  if (storageClass)
    return [
      storage(claim),
      { place: places.ofResource(storageClass), detail: storageClass.provisioner ?? "", state: "found" },
    ];
  return next.name ? [storage(claim), absent(snapshot, container, next)] : [storage(claim)];
}
