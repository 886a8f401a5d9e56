import { likenessOfText } from "@/lib/model/placeholder";
import { ofKind, type ResourceOf } from "@/lib/model/resource";
import { showLabels } from "@/lib/model/selector";
import { isIncomplete, type Snapshot } from "@/lib/model/snapshot";
import { groupBy, unique } from "@/lib/util/group";
import { formatRoughBytes } from "@/lib/util/units";
import { isChange, type Rename, type Row } from "./change";
import { applyRenames, withoutRenames } from "./renames";

/** The changes of one thing around the containers. */
export interface ResourceChanges {
  kind: string;
  name: string;
  rows: Row[];
}

type Facts = Record<string, string | null>;

const KINDS = ["host", "Node", "Service", "ConfigMap", "Secret"] as const;
type Compared = ResourceOf<(typeof KINDS)[number]>;

/** Null where it is not recorded. A key that is left out is absent. */
function factsOfResource(resource: Compared): Facts {
  switch (resource.kind) {
    case "host":
      return resource.facts;
    case "Node":
      return {
        Kubelet: resource.versions.kubelet,
        Runtime: resource.versions.runtime,
        Kernel: resource.versions.kernel,
        Architecture: resource.architecture,
        CPUs: resource.allocatable.cpu?.toString() ?? null,
        Memory: resource.allocatable.memory ? formatRoughBytes(resource.allocatable.memory) : null,
        Ready: resource.conditions.find(({ type }) => type === "Ready")?.status ?? null,
        Cordoned: resource.isCordoned ? "yes" : "no",
        Taints:
          resource.taints
            .map(({ key, value, effect }) => `${key}${value && `=${value}`}:${effect}`)
            .sort()
            .join(", ") || "none",
      };
    case "Service":
      return {
        Type: resource.isHeadless ? "Headless" : resource.type,
        Selector: resource.selector ? showLabels(Object.fromEntries(Object.entries(resource.selector).sort())) : "none",
        ...(resource.externalName && { "External name": resource.externalName }),
        ...Object.fromEntries(
          resource.ports.map(({ port, protocol, target }) => [
            `Port ${port}/${protocol.toLowerCase()}`,
            `to ${target}`,
          ]),
        ),
      };
    default:
      return Object.fromEntries(
        resource.entries.map(({ key, value }) => [key, value ?? (resource.kind === "Secret" ? "(a key)" : null)]),
      );
  }
}

function rowsBetween(ours: Facts, theirs: Facts): Row[] {
  return unique([...Object.keys(ours), ...Object.keys(theirs)]).map((key) => {
    const [before, after] = [ours, theirs].map((facts) => (Object.hasOwn(facts, key) ? facts[key] : undefined));
    const likeness =
      before === after && before !== null
        ? "same"
        : typeof before === "string" && typeof after === "string"
          ? likenessOfText(before, after)
          : "unknown";
    const kind =
      before === undefined
        ? "added"
        : after === undefined
          ? "removed"
          : likeness === "different"
            ? "changed"
            : likeness;
    return { section: "env", key, kind, before: before ?? null, after: after ?? null, noise: false };
  });
}

/** Machines are replaced under new names, so nodes that have no namesake are compared as a whole. */
function factsOfAll(nodes: Compared[]): Facts {
  const entries = groupBy(
    nodes.flatMap((node) => Object.entries(factsOfResource(node))),
    ([key]) => key,
  );
  return {
    Count: String(nodes.length),
    ...Object.fromEntries(
      [...entries].map(([key, group]) => [
        key,
        unique(group.flatMap(([, value]) => value ?? []))
          .sort()
          .join(", ") || null,
      ]),
    ),
  };
}

/** By their names without the renames. Where that makes two names one, both keep their own. */
function keyed(resources: Compared[], renames: Rename[], side: 0 | 1): Map<string, Compared> {
  const groups = groupBy(resources, ({ kind, namespace, name }) =>
    kind === "host" ? "" : withoutRenames(`${namespace}/${name}`, renames, side),
  );
  return new Map(
    [...groups].flatMap(([key, group]) =>
      group.map((resource) => [group.length > 1 ? `${key.split("/")[0]}/${resource.name}` : key, resource] as const),
    ),
  );
}

/** Services, ConfigMaps, Secrets' keys, nodes and the engine, of those kinds that both snapshots have. */
export function compareResources(before: Snapshot, after: Snapshot, renames: Rename[]): ResourceChanges[] {
  return KINDS.flatMap((kind) => {
    // Each cluster makes its own certificate, and puts it in every namespace.
    const [ours = [], theirs = []] = [before, after].map(({ resources }) =>
      ofKind(resources, kind).filter(({ name }) => name !== "kube-root-ca.crt"),
    );
    if (ours.length === 0 || theirs.length === 0) return [];
    const [left, right] = [keyed(ours, renames, 0), keyed(theirs, renames, 1)];
    if (kind === "Node" && ![...left.keys()].some((key) => right.has(key)))
      return [{ kind, name: "all", rows: rowsBetween(factsOfAll(ours), factsOfAll(theirs)) }];
    // Absence counts only in a namespace of which that kind was captured.
    const scopeOf = (key: string): string => key.split("/")[0] ?? "";
    const scopesOf = (snapshot: Snapshot, side: Map<string, Compared>): Set<string> =>
      new Set(isIncomplete(snapshot) ? [] : [...side.keys()].map(scopeOf));
    const [leftScopes, rightScopes] = [scopesOf(before, left), scopesOf(after, right)];
    return unique([...left.keys(), ...right.keys()]).flatMap((key) => {
      const [a, b] = [left.get(key), right.get(key)];
      const name = (b ?? a)?.name ?? "";
      if (a && b) return { kind, name, rows: rowsBetween(factsOfResource(a), factsOfResource(b)) };
      const isAbsent = (a ? rightScopes : leftScopes).has(scopeOf(key));
      return isAbsent
        ? { kind, name, rows: rowsBetween(a ? { [kind]: "exists" } : {}, b ? { [kind]: "exists" } : {}) }
        : [];
    });
  }).flatMap((resource) => {
    applyRenames(resource.rows, renames);
    const rows = resource.rows
      .filter(
        (row) => isChange(row) && (row.kind !== "unknown" || resource.kind === "ConfigMap" || row.before !== row.after),
      )
      .map((row): Row => ({ ...row, section: "other" }));
    return rows.length > 0 ? { ...resource, rows } : [];
  });
}
