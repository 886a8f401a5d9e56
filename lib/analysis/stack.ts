import { displayName, isAlive, publishedAt, type Container } from "@/lib/model/container";
import { groupBy, unique } from "@/lib/util/group";
import { isLoopback, showPorts, type Service } from "./container/services/service";
import { servicesOf } from "./container/services/services";
import type { VerdictCode } from "./container/verdict/codes";
import { judge } from "./container/verdict/judge";

export interface StackNode {
  /** A container's key, or `outside:` and a host. */
  id: string;
  name: string;
  group: string;
  /** Null for a service outside the dump. */
  verdict: { code: VerdictCode; headline: string } | null;
  networks: string[];
  published: string[];
}

export interface StackEdge {
  from: string;
  to: string;
  ports: string;
  /** The variables, flags or declaration behind it. */
  via: string[];
  problem: "down" | "no-shared-network" | null;
}

export interface Stack {
  nodes: StackNode[];
  edges: StackEdge[];
}

/** A name that this many containers answer to, in unrelated projects, tells nothing. */
const MAX_TARGETS = 20;

/** Who points to whom in a dump. The kubelet's variables are left out: they show what existed, not what is used. */
export function stackOf(containers: Container[], keyOf: (container: Container) => string): Stack {
  const byName = groupBy(
    containers.flatMap((container) => namesOf(container).map((name) => ({ name, container }))),
    ({ name }) => name,
  );
  const byId = new Map(containers.map((container) => [container.id, container]));
  const networksOf = (container: Container): string[] | null => {
    const mode = container.settings.networkMode;
    const owner = mode?.startsWith("container:") ? byId.get(mode.slice("container:".length)) : container;
    return owner?.networks?.length ? owner.networks.map(({ name }) => name) : null;
  };
  const isReachable = (from: Container, to: Container): boolean => {
    const [ours, theirs] = [networksOf(from), networksOf(to)];
    return !ours || !theirs || ours.some((name) => name !== "none" && theirs.includes(name));
  };
  const targetsOf = (from: Container, service: Service): Container[] => {
    const name =
      service.origin === "link"
        ? (from.settings.links?.find((link) => link.endsWith(`:${service.name}`))?.split(":")[0] ?? service.host)
        : service.host;
    const named = (byName.get(name.toLowerCase()) ?? [])
      .map(({ container }) => container)
      .filter((container) => container !== from);
    const related = named.filter((to) => groupOf(to) === groupOf(from));
    const reachable = (related.length > 0 ? related : named).filter((to) => isReachable(from, to));
    if (reachable.length > 0) return reachable.slice(0, MAX_TARGETS);
    // Another project's `db` is not the one that is meant, unless it is called exactly that.
    return related.length > 0 ? related.slice(0, MAX_TARGETS) : named.filter((to) => to.name === name);
  };

  const nodes = containers.map((container): StackNode => {
    const { code, headline } = judge(container);
    return {
      id: keyOf(container),
      name: displayName(container),
      group: groupOf(container),
      verdict: { code, headline },
      networks: networksOf(container) ?? [],
      published: publishedPorts(container),
    };
  });
  const outside = new Map<string, StackNode>();
  const edges: StackEdge[] = [];
  for (const container of containers) {
    for (const service of servicesOf(container)) {
      if (service.origin === "kubelet" || isLoopback(service.host)) continue;
      const declared = service.origin === "compose" ? ["depends_on"] : service.origin === "link" ? ["--link"] : [];
      const edge = {
        from: keyOf(container),
        ports: showPorts(service.ports),
        via: [...service.variables, ...service.flags, ...declared],
      };
      const isOnlyDeclared = service.variables.length + service.flags.length === 0;
      const targets = targetsOf(container, service);
      for (const target of targets) {
        const hasFinishedItsJob = isOnlyDeclared && target.state.status === "exited" && target.state.exitCode === 0;
        const isDown = target.state.status !== null && target.state.status !== "running" && !hasFinishedItsJob;
        const isCutOff = !isOnlyDeclared && isAlive(target.state) && !isReachable(container, target);
        edges.push({ ...edge, to: keyOf(target), problem: isDown ? "down" : isCutOff ? "no-shared-network" : null });
      }
      if (targets.length > 0 || namesOf(container).includes(service.host)) continue;
      const id = `outside:${service.host}`;
      outside.set(id, { id, name: service.host, group: "", verdict: null, networks: [], published: [] });
      edges.push({ ...edge, to: id, problem: null });
    }
  }
  return { nodes: [...nodes, ...outside.values()], edges };
}

function groupOf({ workload }: Container): string {
  return workload?.group ?? "";
}

export function namesOf({ name, id, workload, networks, settings }: Container): string[] {
  const addresses = networks?.flatMap((network) => [...network.aliases, ...network.addresses]) ?? [];
  const names = workload?.kind === "pod" ? [] : [name, workload?.name, settings.hostname, id?.slice(0, 12)];
  return unique([...names, ...addresses].flatMap((text) => text?.toLowerCase() || []));
}

function publishedPorts({ ports }: Container): string[] {
  return unique(
    (ports ?? []).flatMap((port) =>
      publishedAt(port).map((binding) => `${binding.port || "any"}:${port.port}/${port.protocol}`),
    ),
  );
}
