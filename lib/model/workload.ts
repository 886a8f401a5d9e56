import type { Container } from "./container";

/** What stays the same when a container is made again: its compose service, its place in its owner's Pods, or its name. */
export function workloadKey({ workload, name, id }: Pick<Container, "id" | "name" | "workload">): string {
  if (!workload) return name ?? id ?? "";
  const { group, owner, pod } = workload;
  // A StatefulSet's Pods keep their names, and each has data and a history of its own.
  const keepsName = owner !== null && pod?.startsWith(`${owner}-`) && /^\d{1,4}$/.test(pod.slice(owner.length + 1));
  return [group, keepsName ? pod : (owner ?? pod), workload.name, isOneOff({ workload }) && "run"]
    .filter(Boolean)
    .join("/");
}

/** Made by `compose run`, beside the replicas of its service. */
export const isOneOff = ({ workload }: Pick<Container, "workload">): boolean => workload?.role === "one-off";
