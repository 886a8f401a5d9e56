import type { Container, WorkloadRef } from "@/lib/model/container";
import { labelOf } from "@/lib/model/container";
import { applyKubeletMarks, kubeletWorkload, type LabelLookup } from "./kubelet";

/** Notes what compose, swarm or the kubelet say that a container is. Each does so in labels, on any engine. */
export function applyWorkload(container: Container, label: LabelLookup = (name) => labelOf(container, name)): void {
  const value = (name: string): string | undefined => label(name)?.value;
  container.workload = kubeletWorkload(label) ?? swarmWorkload(value) ?? composeWorkload(value);
  if (container.workload?.kind === "pod") applyKubeletMarks(container, label);
}

type Value = (name: string) => string | undefined;

export const NO_POD = { pod: null, role: null, owner: null, uid: null };

function swarmWorkload(value: Value): WorkloadRef | null {
  const name = value("com.docker.swarm.service.name");
  if (name === undefined) return null;
  const replica = value("com.docker.swarm.task.name")?.split(".").at(-2) ?? null;
  return { kind: "swarm", group: value("com.docker.stack.namespace") ?? name, name, replica, ...NO_POD };
}

function composeWorkload(value: Value): WorkloadRef | null {
  const [group, name] = [value("com.docker.compose.project"), value("com.docker.compose.service")];
  if (group === undefined || name === undefined) return null;
  const role = /^true$/i.test(value("com.docker.compose.oneoff") ?? "") ? "one-off" : null;
  return {
    kind: "compose",
    group,
    name,
    replica: value("com.docker.compose.container-number") ?? null,
    ...NO_POD,
    role,
  };
}

/** Labels that an engine or an orchestrator adds by itself. */
export const GENERATED_LABEL =
  /^(com\.docker\.(compose|swarm|stack)\.|com\.docker\/|io\.kubernetes\.|annotation\.|io\.cri-containerd\.|io\.containerd\.|containerd\.io\/|nerdctl\/|io\.podman\.|PODMAN_SYSTEMD_UNIT|desktop\.docker\.io\/|pod-template-hash|controller-revision-hash)/;
