import type { Container } from "@/lib/model/container";
import type { Pod } from "@/lib/model/resource";
import { currentPods } from "@/lib/signals/current";
import type { Workload } from "@/lib/graph/workloads";

export interface Readiness {
  count: number;
  wanted: number;
}

export function readinessOfWorkload(workload: Workload): Readiness | null {
  const {
    controllers: [top],
    pods,
    containers,
    reference,
  } = workload;
  if (
    reference.kind.endsWith("Job") ||
    containers.some(({ state }) => state.status === null && !state.waiting && pods.length === 0)
  )
    return null;
  if (pods.length === 0 && !top) {
    const isUp = ({ state }: Container): boolean =>
      state.status === "running" && (state.health?.status ?? "healthy") === "healthy";
    const isDone = containers.every(({ state }) => state.status === "exited" && state.exitCode === 0);
    return isDone ? null : { count: containers.filter(isUp).length, wanted: containers.length };
  }
  const current = currentPods(workload);
  const wanted = top?.desired ?? current.length;
  if (top && top.ready !== null) return { count: top.ready, wanted };
  const states = current.map(isReady);
  return states.length > 0 && !states.includes(null) ? { count: states.filter(Boolean).length, wanted } : null;
}

/** The condition comes first: the control plane clears it when a node is lost, and leaves the containers as they were. */
function isReady({ phase, conditions, containers }: Pod): boolean | null {
  const condition = conditions.find(({ type }) => type === "Ready");
  if (condition) return condition.status === "True";
  const states = containers.filter(({ workload }) => !workload?.role).map(({ state }) => state.ready);
  return phase === "Pending" || phase === "Failed" || states.includes(false)
    ? false
    : states.includes(null)
      ? null
      : true;
}
