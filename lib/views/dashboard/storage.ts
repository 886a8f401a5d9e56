import { workloadsIn } from "@/lib/graph/graph";
import { injectorOf } from "@/lib/graph/mounts";
import { isReadOnly, type Container, type Mount } from "@/lib/model/container";
import { referenceKey } from "@/lib/model/resource";
import { groupLabel } from "@/lib/model/scopes";
import type { Snapshot } from "@/lib/model/snapshot";
import { groupBy } from "@/lib/util/group";
import { backingOf, type Referent } from "../container/references";
import { placesIn, type Place } from "./places";

export interface StorageUser {
  place: Place;
  destination: string;
  readOnly: boolean | null;
}

/** One volume, claim, ConfigMap or host path, with the workloads that mount it. */
export interface StorageRow {
  name: string;
  type: string | null;
  /** A volume's or a bind's path on the host. */
  source: string | null;
  namespace: string | null;
  backing: Referent[];
  isShared: boolean;
  users: StorageUser[];
}

/** What makes two mounts the same storage. A Pod's scratch space belongs to its workload, so that replicas fold. */
function identityOf(
  { type, name, source }: Mount,
  container: Container,
  owner: string,
): { name: string; namespace: string | null } | undefined {
  const { workload, traits, settings } = container;
  if (!traits.isDeclaration || type === "nfs") {
    const own = type === "volume" ? name : source;
    return own ? { name: own, namespace: null } : undefined;
  }
  if (type === "hostPath")
    return { name: `${source} on ${settings.node ?? `the node of ${workload?.pod}`}`, namespace: null };
  return { name: source ?? `${name} of ${owner}`, namespace: workload?.group ?? null };
}

const isBroken = (backing: Referent[]): boolean => backing.some(({ state }) => state === "broken");

/** The broken first, then the shared. What the kubelet and the engine mount in every container is left out. */
export function storageOf(snapshot: Snapshot): StorageRow[] {
  const places = placesIn(snapshot);
  const uses = workloadsIn(snapshot).flatMap((workload) =>
    workload.containers.flatMap((container) =>
      (container.mounts ?? []).flatMap((mount) => {
        const identity = injectorOf(mount, container) ? undefined : identityOf(mount, container, workload.name);
        return identity
          ? {
              identity: { ...identity, namespace: groupLabel(workload.scope, identity.namespace) },
              mount,
              container,
              workload,
            }
          : [];
      }),
    ),
  );
  const rank = ({ backing, isShared }: StorageRow): number => (isBroken(backing) ? 0 : isShared ? 1 : 2);
  return [...groupBy(uses, ({ identity, mount }) => `${mount.type} ${identity.namespace} ${identity.name}`).values()]
    .map((group): StorageRow => {
      const [{ identity, mount, container }] = group;
      const users = [
        ...groupBy(
          group,
          (use) =>
            `${referenceKey(use.workload.reference)} ${use.container.workload?.name} ${use.mount.destination} ${isReadOnly(use.mount)}`,
        ).values(),
      ].map(([use]) => ({
        place: places.ofMember(use.workload, use.container),
        destination: use.mount.destination,
        readOnly: isReadOnly(use.mount),
      }));
      // What one Pod can do without, another may need.
      const backings = [...groupBy(group, ({ workload }) => workload).values()].map(([use]) =>
        backingOf(snapshot, use.container, use.mount),
      );
      const isScratch = container.traits.isDeclaration && mount.source === null;
      return {
        ...identity,
        type: mount.type,
        source: mount.source,
        backing: backings.find(isBroken) ?? backings[0] ?? [],
        isShared: group.some(
          (use) => use.container !== container && (!isScratch || use.container.source === container.source),
        ),
        users,
      };
    })
    .sort((a, b) => rank(a) - rank(b));
}
