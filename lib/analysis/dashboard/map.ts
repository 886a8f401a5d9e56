import type { Container } from "@/lib/model/container";
import type { Service } from "@/lib/model/resource";
import { groupLabel, scopeOf } from "@/lib/model/scopes";
import type { Snapshot } from "@/lib/model/snapshot";
import { groupBy } from "@/lib/util/group";
import { memoised } from "@/lib/util/lazy";
import { causesOf } from "../causes/causes";
import { groupOf, sceneOf, unitsIn } from "../causes/scene";
import type { Unit } from "../causes/units";
import { isLoopback } from "../container/services/service";
import type { Break } from "./breaks";
import { connectionsOf, targetBreak, type Connection } from "./connections";
import { placesIn, type Place } from "./places";
import { readinessOfUnit, type Readiness } from "./readiness";
import { byUrgency, type Standing } from "./standing";
import { standingsIn } from "./standings";

export interface MapNode {
  id: string;
  type: "workload" | "service" | "outside";
  place: Place;
  namespace: string | null;
  /** Null for what is not in the dump. */
  standing: Standing | null;
  ready: Readiness | null;
}

export interface MapEdge {
  from: string;
  to: string;
  /** The name and ports that are called, where those are not the target's own. */
  label: string;
  broken: Break["code"] | null;
}

/** A line of the map's table: from a setting to what answers it. */
export interface Route extends Omit<Connection, "target"> {
  from: MapNode;
  service: Place | null;
  behind: MapNode[];
  /** The nodes at its ends. */
  ids: string[];
}

export interface ServiceMap {
  nodes: MapNode[];
  edges: MapEdge[];
  routes: Route[];
}

export class MapNodes {
  private readonly ids: Map<Unit, number>;

  constructor(private readonly snapshot: Snapshot) {
    this.ids = new Map(unitsIn(snapshot).map((unit, i) => [unit, i]));
  }

  readonly ofUnit = memoised((unit: Unit): MapNode => ({
    id: `w${this.ids.get(unit)}`,
    type: "workload",
    place: placesIn(this.snapshot).ofUnit(unit),
    namespace: groupOf(unit),
    standing: standingsIn(this.snapshot).ofUnit(unit),
    ready: readinessOfUnit(unit),
  }));

  readonly ofService = memoised((service: Service): MapNode => {
    const place = placesIn(this.snapshot).ofResource(service);
    return {
      id: `s${place.position}`,
      type: "service",
      place,
      namespace: groupLabel(scopeOf(service), service.namespace),
      standing: standingsIn(this.snapshot).ofResource(
        service,
        service.externalName ? `Alias of ${service.externalName}` : "Service",
      ),
      ready: null,
    };
  });
}

export const mapNodesIn = memoised((snapshot: Snapshot) => new MapNodes(snapshot));

/** Who is set to call whom. The kubelet's variables are left out: they show what existed, not what is used. */
export const mapOf = memoised((snapshot: Snapshot): ServiceMap => {
  const { ofUnit, ofService } = mapNodesIn(snapshot);
  const nodes = new Map(
    unitsIn(snapshot)
      .map(ofUnit)
      .map((node) => [node.id, node]),
  );
  const edges = new Map<string, MapEdge>();
  const link = (from: MapNode, to: MapNode, label: string, broken: Break | null | undefined): void => {
    nodes.set(from.id, from).set(to.id, to);
    const key = `${from.id} ${to.id}`;
    if (from !== to && !edges.get(key)?.broken)
      edges.set(key, { from: from.id, to: to.id, label, broken: broken?.code ?? null });
  };
  const drawService = memoised((service: Service): MapNode => {
    const [node, scene] = [ofService(service), sceneOf(snapshot, service)];
    nodes.set(node.id, node);
    for (const unit of scene.unitsBehind(service))
      link(node, ofUnit(unit), "", targetBreak(scene, { name: service.name, service, units: [unit] }));
    return node;
  });
  const nodesOf = memoised((units: Unit[]) => units.map(ofUnit));

  const routes = unitsIn(snapshot).flatMap((unit) =>
    connectionsOfUnit(snapshot, unit).map(({ target, ...connection }): Route => {
      const { host, ports, broken } = connection;
      const [from, behind, service] = [ofUnit(unit), target ? nodesOf(target.units) : [], target?.service];
      // A Service that only passes calls on to one workload is the edge's label, which halves the boxes.
      const isDrawn = service && (behind.length !== 1 || ofService(service).standing?.isCulprit);
      const ends = isDrawn ? [drawService(service)] : target ? behind : [outside(host, from.namespace)];
      for (const to of ends) {
        const name = service && service.name !== to.place.name ? service.name : "";
        link(
          from,
          to,
          name + (ports.length > 0 ? `:${ports.join(", ")}` : ""),
          target &&
            isDrawn &&
            behind.length > 0 &&
            broken?.detail === targetBreak(sceneOf(snapshot, unit), target)?.detail
            ? null
            : broken,
        );
      }
      return {
        ...connection,
        from,
        behind,
        service: service ? ofService(service).place : null,
        ids: [from, ...ends].map(({ id }) => id),
      };
    }),
  );
  for (const { subject, scope } of causesOf(snapshot)) {
    const service =
      subject.kind === "Service"
        ? sceneOf(snapshot, { scope }).find("Service", subject.namespace, subject.name)
        : undefined;
    if (service) drawService(service);
  }
  return {
    nodes: [...nodes.values()],
    edges: [...edges.values()],
    routes: routes.sort((a, b) => Number(!a.broken) - Number(!b.broken)),
  };
});

/** A name with no dot means something else in each namespace. */
function outside(host: string, namespace: string | null): MapNode {
  return {
    id: `o ${host.includes(".") ? "" : namespace} ${host}`,
    type: "outside",
    place: { kind: "host", name: host },
    namespace: null,
    standing: null,
    ready: null,
  };
}

function connectionsOfUnit(snapshot: Snapshot, unit: Unit): Connection[] {
  const { ofContainer } = standingsIn(snapshot);
  const containers = unit.containers.toSorted((a, b) => byUrgency(ofContainer(a), ofContainer(b)));
  // Of replicas that are set up alike, the worst speaks for all.
  const setUp = ({ workload, env, command }: Container): string =>
    JSON.stringify([workload?.name, env?.map(({ value }) => value), command?.argv]);
  const asked = [...groupBy(containers, setUp).values()].map(([worst]) => worst);
  const all = asked.flatMap((container) => connectionsOf(sceneOf(snapshot, unit), container));
  return [...groupBy(all, ({ host }) => host).values()]
    .map((alike) => alike.find(({ broken }) => broken) ?? alike[0])
    .filter(
      ({ host, broken, target }) =>
        broken ?? (!isLoopback(host) && (target?.units.length !== 1 || target.units[0] !== unit)),
    );
}
