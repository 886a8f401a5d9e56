import { isReadOnly, type Container, type Mount } from "@/lib/model/container";
import { naturalOrder } from "@/lib/util/group";
import { flagsOf } from "./args";

export interface MountUse extends Mount {
  /** Who added a mount that the container's author did not ask for. */
  injectedBy: "kubelet" | "engine" | null;
  /** The destination of the mount that this one lies inside. */
  inside: string | null;
  depth: number;
  flags: string[];
  variables: string[];
}

/** Looks up the innermost mount that holds a path. */
export function mountFinder<M extends Mount>(mounts: M[]): (path: string) => M | undefined {
  const byDestination = new Map(mounts.map((mount) => [mount.destination.replace(/\/$/, ""), mount]));
  return (path) => {
    if (!path.startsWith("/") || path.length > 4096) return undefined;
    for (let end = path.length; end > 0; end = path.lastIndexOf("/", end - 1)) {
      const mount = byDestination.get(path.slice(0, end));
      if (mount) return mount;
    }
    return undefined;
  };
}

/** The path in a value such as `/etc/app.conf` or `unix:///run/app.sock`. A search path like `PATH` is not one. */
export function pathIn(value: string | null): string {
  const path = value?.replace(/^(unix|file):\/\//, "") ?? "";
  return path.includes(":") ? "" : path;
}

export function parentPath(path: string): string {
  return path.slice(0, Math.max(path.lastIndexOf("/", path.length - 2), 0));
}

export function injectorOf({ destination, source }: Mount, { workload }: Container): MountUse["injectedBy"] {
  const isEngineFile =
    /^\/etc\/(hosts|hostname|resolv\.conf)$/.test(destination) && /[0-9a-f]{32}|etc-hosts$/.test(source ?? "");
  const isKubelets = /^\/(dev\/termination-log|etc\/hosts|(var\/)?run\/secrets\/kubernetes\.io\/serviceaccount)$/.test(
    destination,
  );
  if (workload?.kind === "pod" && isKubelets && source !== "/etc/hosts") return "kubelet";
  return isEngineFile || destination === "/run/.containerenv" ? "engine" : null;
}

/** The mounts by destination, each with what refers to it. */
export function mountUses(container: Container): MountUse[] {
  const uses = (container.mounts ?? [])
    .map((mount): MountUse => ({
      ...mount,
      readOnly: isReadOnly(mount),
      injectedBy: injectorOf(mount, container),
      inside: null,
      depth: 0,
      flags: [],
      variables: [],
    }))
    .sort((a, b) => pathOrder(a.destination, b.destination));
  const find = mountFinder(uses);
  for (const use of uses) {
    const parent = find(parentPath(use.destination));
    if (parent) [use.inside, use.depth] = [parent.destination, parent.depth + 1];
  }
  for (const { name, value } of flagsOf(container.command)) find(pathIn(value))?.flags.push(name);
  for (const { name, value } of container.env ?? []) find(pathIn(value))?.variables.push(name);
  return uses;
}

/** Folder by folder, so that a mount is followed by those inside it. */
function pathOrder(a: string, b: string): number {
  const [ours, theirs] = [a.split("/"), b.split("/")];
  const level = ours.findIndex((name, i) => name !== theirs[i]);
  return level === -1 ? ours.length - theirs.length : naturalOrder(ours[level] ?? "", theirs[level] ?? "");
}
