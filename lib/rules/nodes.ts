import { Graph } from "@/lib/graph/graph";
import type { Workload } from "@/lib/graph/workloads";
import { cite } from "@/lib/model/evidence";
import type { ClusterNode, Pod } from "@/lib/model/resource";
import { RECENT } from "@/lib/signals/current";
import { signalIn } from "@/lib/signals/signals";
import { quoted } from "@/lib/util/text";
import { formatUtc } from "@/lib/util/time";
import { cause, referenceTo, type Issue, type Rule } from "./rule";
import { DISK_FULL } from "./shared-causes";

const RUNTIME_DOWN = cause(
  "runtime-down",
  "Container runtime down",
  "A node's container runtime does not answer its kubelet.",
);
const NODE_NOT_READY = cause(
  "node-not-ready",
  "Node not ready",
  "A node's kubelet is silent, not ready or under pressure.",
);

export const nodes: Rule = {
  causes: [RUNTIME_DOWN, NODE_NOT_READY],
  resource(graph, node) {
    if (node.kind !== "Node") return undefined;
    const issue = nodeIssue(node);
    if (!issue) return runtimeWarning(graph, node);
    // A node under pressure still runs its Pods, all but those that it has evicted.
    const isReady = node.conditions.some(({ type, status }) => type === "Ready" && status === "True");
    return {
      ...issue,
      pods: graph.podsOn(node.name).filter(({ phase }) => (isReady ? phase === "Failed" : phase !== "Succeeded")),
    };
  },
  pod: issueSeenByPod,
};

const isRuntimeDown = (message: string | null | undefined): boolean =>
  signalIn("cluster", message)?.id === "runtime-down";
const RESTART_RUNTIME =
  "Restart the container runtime on the node (`systemctl restart containerd`, or `crio`), and read its journal.";
const PRESSURES: Record<string, string> = {
  DiskPressure: "disk space",
  MemoryPressure: "memory",
  PIDPressure: "process ids",
};

export function nodeIssue(node: ClusterNode): Issue | undefined {
  const subject = referenceTo(node);
  const ready = node.conditions.find(({ type }) => type === "Ready");
  if (ready && ready.status !== "True") {
    const since = ready.since ? ` since ${formatUtc(ready.since)}` : "";
    const issue = { isProven: true, subject, evidence: cite(node, ready.at) };
    const said = ready.message ? ` It says ${quoted(ready.message)}.` : "";
    if (isRuntimeDown(ready.message))
      return {
        ...issue,
        cause: RUNTIME_DOWN,
        summary: `The container runtime of the node ${node.name} does not answer${since}.${said}`,
        fix: RESTART_RUNTIME,
      };
    return {
      ...issue,
      cause: NODE_NOT_READY,
      summary:
        ready.status === "Unknown"
          ? `The kubelet of the node ${node.name} has stopped reporting, and the node counts as not ready${since}. What its Pods show is their last known state.`
          : `The node ${node.name} is not ready${since}.${said}`,
      fix: "Check that the machine is up and reaches the API server, then read `journalctl -u kubelet` there and restart the kubelet.",
    };
  }
  const pressure = node.conditions.find(({ type, status }) => Object.hasOwn(PRESSURES, type) && status === "True");
  if (!pressure) return undefined;
  return {
    cause: pressure.type === "DiskPressure" ? DISK_FULL : NODE_NOT_READY,
    isProven: true,
    subject,
    summary: `The node ${node.name} is short of ${PRESSURES[pressure.type]} (${pressure.type}), so its kubelet evicts Pods and keeps new ones off.`,
    fix: `Free ${PRESSURES[pressure.type]} on the node, and set limits on the Pods that use the most.`,
    evidence: cite(node, pressure.at),
  };
}

/** What a Pod shows of its node's trouble, where the Node does not yet, or is not in the dump. */
function issueSeenByPod(graph: Graph, _: Workload, pod: Pod): Issue | undefined {
  if (!pod.node || pod.conditions.some(({ type, status }) => type === "Ready" && status === "True")) return undefined;
  const subject = { kind: "Node", namespace: null, name: pod.node };
  const event = graph.latest(pod.events);
  if (!event?.warning) return undefined;
  const issue = { subject, evidence: cite(pod, event.at) };
  if (isRuntimeDown(event.message))
    return {
      ...issue,
      cause: RUNTIME_DOWN,
      isProven: true,
      summary: `The container runtime of the node ${pod.node} does not answer: ${quoted(event.message ?? "")}.`,
      fix: RESTART_RUNTIME,
    };
  if (event.action !== "NodeNotReady" || graph.find("Node", null, pod.node)) return undefined;
  return {
    ...issue,
    cause: NODE_NOT_READY,
    isProven: false,
    summary: `The last event of ${pod.name} says that its node, ${pod.node}, is not ready.`,
    fix: "`kubectl describe node` shows whether it still is, and why.",
  };
}

/** A node stays Ready for a while after its runtime has gone. */
function runtimeWarning(graph: Graph, node: ClusterNode): Issue | undefined {
  const event = graph.latest(node.events);
  if (!event || graph.ageOf(event) > RECENT || !isRuntimeDown(event.message)) return undefined;
  return {
    cause: RUNTIME_DOWN,
    isProven: false,
    subject: referenceTo(node),
    summary: `The container runtime of the node ${node.name} has just failed to answer: ${quoted(event.message ?? "")}.`,
    fix: RESTART_RUNTIME,
    evidence: cite(node, event.at),
  };
}
