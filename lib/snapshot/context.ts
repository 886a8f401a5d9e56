import { positionsOf } from "@/lib/model/keys";
import { ofKind, type Resource } from "@/lib/model/resource";
import type { Entity, Snapshot } from "@/lib/model/snapshot";
import { groupBy, unique } from "@/lib/util/group";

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
    groupBy(snapshot.relations, ({ from }) => from),
    groupBy(snapshot.relations, ({ to }) => to),
  ];
  // A set is iterated with what is added to it meanwhile.
  for (const entity of going) {
    for (const { from, type } of incoming.get(entity) ?? []) if (type === "owns" || type === "selects") going.add(from);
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
