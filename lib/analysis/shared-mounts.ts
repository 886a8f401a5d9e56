import { displayName, type Container, type Mount } from "@/lib/model/container";
import { groupBy } from "@/lib/util/group";
import { injectorOf } from "./container/mounts";

export interface SharedMount {
  source: string;
  type: string | null;
  users: { key: string; name: string; destination: string; readOnly: boolean | null }[];
}

/** What makes two mounts the same storage, as a name to show. A Pod's volumes, other than host paths and claims, are its own. */
function identityOf({ type, name, source }: Mount, { workload, traits, settings }: Container): string | null {
  if (!traits.isDeclaration || type === "nfs") return type === "volume" ? name : source;
  if (type === "persistentVolumeClaim") return `${workload?.group}/${source}`;
  const pod = [workload?.group, workload?.pod].filter(Boolean).join("/");
  // A Pod that has no node yet shares a host path with nothing but itself.
  return type === "hostPath" ? `${source} on ${settings.node ?? `the node of ${pod}`}` : `${pod}/${name}`;
}

/** The host paths and volumes that more than one container of a dump mounts. */
export function sharedMounts(containers: Container[], keyOf: (container: Container) => string): SharedMount[] {
  const uses = containers.flatMap((container) =>
    (container.mounts ?? []).flatMap((mount) => {
      const source = injectorOf(mount, container) ? null : identityOf(mount, container);
      return source ? { source, mount, container } : [];
    }),
  );
  return [...groupBy(uses, ({ source }) => source)]
    .filter(([, group]) => group.some(({ container }) => container !== group[0].container))
    .map(([source, group]) => ({
      source,
      type: group[0].mount.type,
      users: group.map(({ container, mount }) => ({
        key: keyOf(container),
        name: displayName(container),
        destination: mount.destination,
        readOnly: mount.readOnly,
      })),
    }));
}
