import type { Container } from "./container";

/** Kubernetes makes suffixes from these characters, so that they spell no words. */
const GENERATED = "[bcdfghjklmnpqrstvwxz2456789]";
const POD_SUFFIX = new RegExp(`(-${GENERATED}{6,10}|-\\d{8,10})?-${GENERATED}{5}$`);

/** The Deployment, DaemonSet or Job behind a Pod, from its name, which is all that a runtime's dump has. */
function ownerOf(pod: string): string {
  return pod.replace(POD_SUFFIX, "");
}

/** What stays the same when a container is made again: its compose service, its place in a Pod, or its name. */
export function workloadKey({ workload, name, id }: Pick<Container, "id" | "name" | "workload">): string {
  if (!workload) return name ?? id ?? "";
  return [workload.group, workload.pod && ownerOf(workload.pod), workload.name].filter(Boolean).join("/");
}
