import { edgesIn } from "@/lib/graph/edges";
import { positionsOf } from "@/lib/model/keys";
import { ofKind, type Resource } from "@/lib/model/resource";
import type { Entity, Snapshot } from "@/lib/model/snapshot";
import type { Source } from "@/lib/model/source";
import { formatOf } from "@/lib/runtimes/registry";
import { groupBy, unique } from "@/lib/util/group";
import { isObject, member, stringify, type Json, type JsonObject } from "@/lib/util/json";

/**
 * The positions of the sources that go with some containers' sources: theirs, in the order given, and then what owns,
 * selects, runs or feeds them. Nothing goes that describes or lists a container which stays behind.
 */
export function withContext(snapshot: Snapshot, positions: number[]): number[] {
  const { sources, containers, resources } = snapshot;
  const chosen = new Set(positions.map((position) => sources[position]));
  const staying = containers.filter(({ source }) => !chosen.has(source));
  if (staying.length === 0) return sources.map((_, position) => position);

  const going = new Set<Entity>([...containers, ...resources].filter(({ source }) => chosen.has(source)));
  const [outgoing, incoming] = [
    groupBy(edgesIn(snapshot), ({ from }) => from),
    groupBy(edgesIn(snapshot), ({ to }) => to),
  ];
  // A set is iterated with what is added to it meanwhile.
  for (const entity of going) {
    for (const { from, type } of incoming.get(entity) ?? []) if (/^(owns|selects|scales)$/.test(type)) going.add(from);
    for (const { to, type } of outgoing.get(entity) ?? []) if (type !== "owns" && type !== "selects") going.add(to);
  }
  const stayingIds = new Set(staying.map(({ id }) => id));
  const stayingProjects = new Set(staying.map(({ workload }) => workload?.group));
  const namespaces = new Set(
    ofKind(resources, "Pod")
      .filter((pod) => going.has(pod))
      .map(({ namespace }) => namespace),
  );
  const goes = (resource: Resource): boolean => {
    switch (resource.kind) {
      case "network":
        return going.has(resource) && !resource.members.some((id) => stayingIds.has(id));
      case "compose file":
        return (
          resource.project !== null &&
          !stayingProjects.has(resource.project) &&
          containers.some(({ workload }) => workload?.group === resource.project)
        );
      case "ResourceQuota":
        return namespaces.has(resource.namespace);
      default:
        return resource.kind === "capture" || going.has(resource);
    }
  };
  const positionOf = positionsOf(snapshot);
  return unique([...positions, ...resources.filter(goes).map(({ source }) => positionOf(source))]);
}

/** The sources that go, without the events in which their context names a Pod that stays behind. */
export function withoutEventsOfOthers(going: Source[], all: Source[]): Source[] {
  const holdsContainers = ({ documents: [first = {}] }: Source): boolean => formatOf(first) !== undefined;
  const podNames = (sources: Source[]) =>
    sources.filter(holdsContainers).map(({ documents }) => member(documents[0]?.metadata, "name"));
  const staying = new Set(podNames(all));
  for (const name of podNames(going)) staying.delete(name);

  const namesOther = (event: Json): boolean =>
    stringify(["message", "note", "related"].map((key) => member(event, key) ?? ""))
      .match(/[a-z\d]+(?:[.-]+[a-z\d]+)*/g)
      ?.some((word) => staying.has(word)) ?? false;
  const filtered = (holder: JsonObject): JsonObject => ({
    ...holder,
    ...(Array.isArray(holder.events) && { events: holder.events.filter((event) => !namesOther(event)) }),
    ...(isObject(holder.described) && { described: filtered(holder.described) }),
  });
  return going.map((source) =>
    holdsContainers(source) ? source : { ...source, documents: source.documents.map(filtered) },
  );
}
