import type { FoundDocument } from "@/lib/parse/found";
import { hasAny, isObject, valueAt, type JsonObject } from "@/lib/util/json";
import { itemsOf } from "../common/fragments";
import type { Placement } from "../runtime";

const BUILT_IN_GROUP = /^((apps|batch|extensions|(events|discovery|storage|networking)\.k8s\.io)\/)?v\d\w*$/;

/** For lists that were saved without their items' kinds, as the API returns them. The first that fits decides. */
const SHAPES: [kind: string, path: string][] = [
  ["Event", "involvedObject"],
  ["Event", "regarding"],
  ["Pod", "spec.containers"],
  ["Node", "status.nodeInfo"],
  ["Service", "spec.clusterIP"],
  ["Service", "spec.externalName"],
  ["Endpoints", "subsets"],
  ["EndpointSlice", "addressType"],
  ["CronJob", "spec.jobTemplate"],
  ["Job", "spec.backoffLimit"],
  ["Deployment", "spec.strategy"],
  ["StatefulSet", "spec.podManagementPolicy"],
  ["DaemonSet", "status.desiredNumberScheduled"],
  ["ReplicaSet", "spec.template.spec.containers"],
  ["PersistentVolume", "spec.persistentVolumeReclaimPolicy"],
  ["PersistentVolumeClaim", "spec.accessModes"],
  ["StorageClass", "provisioner"],
  ["ResourceQuota", "spec.hard"],
  ["NetworkPolicy", "spec.podSelector"],
  ["Secret", "stringData"],
];

/** Undefined for a custom resource, which may well be called Service or Node. */
export function kindOf(document: JsonObject): string | undefined {
  const { kind, apiVersion, metadata } = document;
  if (typeof apiVersion === "string" && !isBuiltIn(apiVersion)) return undefined;
  if (typeof kind === "string" && kind !== "") return kind;
  if (!hasAny(metadata, "name")) return undefined;
  if (isObject(document.data)) return hasAny(document, "type", "stringData") ? "Secret" : "ConfigMap";
  return SHAPES.find(([, path]) => valueAt(document, ...path.split(".")) !== undefined)?.[0];
}

export const isBuiltIn = (apiVersion: string): boolean => apiVersion === "" || BUILT_IN_GROUP.test(apiVersion);

/** The items of a list. Those of a `ServiceList` are Services, whether or not they say so. */
export function listItems(found: FoundDocument): Placement | undefined {
  const { kind, apiVersion } = found.document;
  const placement = itemsOf(found, "items");
  const itemKind = typeof kind === "string" ? /^(\w+)List$/.exec(kind)?.[1] : undefined;
  for (const { document } of itemKind && itemKind !== "Pod" ? (placement?.items ?? []) : []) {
    document.kind ||= itemKind ?? "";
    if (typeof apiVersion === "string") document.apiVersion ||= apiVersion;
  }
  return placement;
}

/** kubectl prints keys in the alphabet's order: a list's `kind` after its items, and a Pod's `phase` after its containers' states. */
export function lacksEnd(document: JsonObject): boolean {
  if (hasAny(document, "items")) return hasAny(document, "apiVersion") && !hasAny(document, "kind");
  const isFromServer = hasAny(document.metadata, "uid", "resourceVersion");
  return document.kind === "Pod" && isFromServer && !hasAny(document.status, "phase");
}
