import { displayName, type ContainerEvent } from "@/lib/model/container";
import { isController, type Condition, type Resource } from "@/lib/model/resource";
import { groupLabel, scopeOf } from "@/lib/model/scopes";
import { showLabels } from "@/lib/model/selector";
import { isContainer, type Entity, type Relation, type Snapshot } from "@/lib/model/snapshot";
import { isLog } from "@/lib/runtimes/common/attachments";
import { groupBy, naturalOrder, unique } from "@/lib/util/group";
import type { Json, JsonObject } from "@/lib/util/json";
import { plural } from "@/lib/util/text";
import { formatRoughBytes } from "@/lib/util/units";
import { markedLogs, type MarkedLog } from "./logs";
import { placesIn, type Place } from "./places";
import type { Health } from "@/lib/diagnosis/health";
import { healthIn } from "@/lib/diagnosis/health-index";

export interface ResourceRow extends Pick<Health, "isCulprit" | "isLikely"> {
  place: Place;
  namespace: string | null;
  /** Its state in a few words. */
  detail: string;
  warnings: number;
}

export interface ResourceReport extends ResourceRow {
  related: { how: string; places: Place[] }[];
  conditions: Condition[];
  events: ContainerEvent[];
  logs: { name: string; logs: MarkedLog[] }[];
  documents: JsonObject[];
  documentNames: string[];
}

const OUTGOING: Record<Relation["type"], string> = {
  owns: "Owns",
  "runs-on": "Runs on",
  selects: "Selects",
  mounts: "Mounts",
  needs: "Needs",
};
const INCOMING: Record<Relation["type"], string> = {
  owns: "Owned by",
  "runs-on": "Runs",
  selects: "Selected by",
  mounts: "Mounted by",
  needs: "Needed by",
};

export const listedResources = ({ resources }: Snapshot): Resource[] =>
  resources.filter(({ kind }) => kind !== "capture");

/** The causes first, then those with warnings. With a query, those that have it anywhere but in a log. */
export function resourceRows(snapshot: Snapshot, query: string): ResourceRow[] {
  return listedResources(snapshot)
    .filter(
      ({ kind, source }) =>
        !query ||
        kind.toLowerCase().includes(query) ||
        source.documents.some((document) => !isLog(document) && mentions(document, query)),
    )
    .map((resource) => rowOf(snapshot, resource))
    .sort(
      (a, b) =>
        Number(!a.isCulprit) - Number(!b.isCulprit) ||
        Math.sign(b.warnings) - Math.sign(a.warnings) ||
        naturalOrder(a.place.kind, b.place.kind),
    );
}

function mentions(value: Json, needle: string): boolean {
  if (value === null || typeof value !== "object") return String(value).toLowerCase().includes(needle);
  return Array.isArray(value)
    ? value.some((item) => mentions(item, needle))
    : Object.entries(value).some(([key, item]) => key.toLowerCase().includes(needle) || mentions(item, needle));
}

function rowOf(snapshot: Snapshot, resource: Resource): ResourceRow {
  const { isCulprit, isLikely } = healthIn(snapshot).ofResource(resource, "");
  return {
    place: placesIn(snapshot).ofResource(resource),
    namespace: groupLabel(scopeOf(resource), resource.namespace),
    detail: detailOf(resource).filter(Boolean).join(" · "),
    isCulprit,
    isLikely,
    warnings: resource.events.filter(({ warning }) => warning).length,
  };
}

function detailOf(resource: Resource): (string | number | false | null | undefined)[] {
  if (isController(resource)) {
    const { ready, desired, revision } = resource;
    return [ready !== null && desired !== null && `${ready}/${desired} ready`, revision && `revision ${revision}`];
  }
  switch (resource.kind) {
    case "Pod":
      return [resource.isBeingDeleted ? "Terminating" : resource.phase, resource.node && `on ${resource.node}`];
    case "Service":
      return [
        resource.isHeadless ? "Headless" : resource.type,
        resource.ports.map(({ port, target }) => (target === String(port) ? port : `${port} → ${target}`)).join(", "),
        resource.selector && showLabels(resource.selector),
      ];
    case "Endpoints":
    case "EndpointSlice":
      return [`${resource.ready.length} ready`, resource.unready.length && `${resource.unready.length} not ready`];
    case "Node": {
      const ready = resource.conditions.find(({ type }) => type === "Ready");
      return [
        ready && (ready.status === "True" ? "Ready" : "Not ready"),
        resource.isCordoned && "cordoned",
        resource.versions.kubelet,
      ];
    }
    case "PersistentVolume":
    case "PersistentVolumeClaim":
      return [resource.phase, resource.size && formatRoughBytes(resource.size), resource.storageClass];
    case "ConfigMap":
    case "Secret":
      return [plural(resource.entries.length, "key")];
    case "ResourceQuota":
      return resource.limits.map(({ resource: name, used, hard }) => `${name} ${used ?? "?"}/${hard}`);
    case "StorageClass":
      return [resource.provisioner];
    case "Events":
      return ["Only its events are in the dump"];
    case "image":
      return [resource.architecture];
    case "network":
    case "volume":
      return [resource.driver];
    case "host":
      return [resource.facts.Engine, resource.architecture];
    case "compose file":
      return [plural(resource.services.length, "service")];
    default:
      return [];
  }
}

/** Any source, also one that holds only a container, since evidence may stand in any. */
export function resourceReport(snapshot: Snapshot, position: number): ResourceReport | undefined {
  const source = snapshot.sources[position];
  const places = placesIn(snapshot);
  const containers = snapshot.containers.filter((container) => container.source === source);
  const resource = snapshot.resources.find((each) => each.source === source);
  const entity = resource ?? containers[0];
  if (!source || !entity) return undefined;
  const placeOf = (other: Entity): Place => (isContainer(other) ? places.ofContainer(other) : places.ofResource(other));
  const ties = snapshot.relations.flatMap(({ from, to, type }) =>
    from === entity ? { how: OUTGOING[type], other: to } : to === entity ? { how: INCOMING[type], other: from } : [],
  );
  return {
    ...(resource ? rowOf(snapshot, resource) : { place: placeOf(entity), namespace: null, detail: "", warnings: 0 }),
    related: [...groupBy(ties, ({ how }) => how)].map(([how, group]) => ({
      how,
      places: unique(group.map(({ other }) => other)).map(placeOf),
    })),
    conditions: resource?.conditions ?? [],
    events: entity.events,
    logs: containers
      .map((container) => ({ name: displayName(container), logs: markedLogs(container) }))
      .filter(({ logs }) => logs.length > 0),
    documents: source.documents,
    documentNames: source.documents.map(({ attachment }) => (typeof attachment === "string" ? attachment : "dump")),
  };
}
