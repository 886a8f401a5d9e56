import type { ClusterNode, Pod } from "@/lib/model/resource";
import { formatUtc } from "@/lib/util/time";
import { quoted } from "@/lib/views/verdict/judgement";
import { cite, referenceTo, type Issue } from "./rule";
import { RECENT } from "@/lib/signals/current";
import type { Graph } from "@/lib/graph/graph";

const RUNTIME_DOWN =
  /container runtime (is down|status check)|PLEG is not healthy|(containerd|crio|cri-dockerd|docker(shim)?)\.sock.{0,80}(refused|no such file)/i;
const RESTART_RUNTIME =
  "Restart the container runtime on the node (`systemctl restart containerd`, or `crio`), and read its journal.";
const PRESSURES: Record<string, string> = {
  DiskPressure: "disk space",
  MemoryPressure: "memory",
  PIDPressure: "process ids",
};

export function nodeFault(node: ClusterNode): Issue | undefined {
  const subject = referenceTo(node);
  const ready = node.conditions.find(({ type }) => type === "Ready");
  if (ready && ready.status !== "True") {
    const since = ready.since ? ` since ${formatUtc(ready.since)}` : "";
    const issue = { isProven: true, subject, evidence: cite(node, ready.at) };
    const said = ready.message ? ` It says ${quoted(ready.message)}.` : "";
    if (RUNTIME_DOWN.test(ready.message ?? ""))
      return {
        ...issue,
        code: "runtime-down",
        summary: `The container runtime of the node ${node.name} does not answer${since}.${said}`,
        fix: RESTART_RUNTIME,
      };
    return {
      ...issue,
      code: "node-not-ready",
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
    code: pressure.type === "DiskPressure" ? "disk-full" : "node-not-ready",
    isProven: true,
    subject,
    summary: `The node ${node.name} is short of ${PRESSURES[pressure.type]} (${pressure.type}), so its kubelet evicts Pods and keeps new ones off.`,
    fix: `Free ${PRESSURES[pressure.type]} on the node, and set limits on the Pods that use the most.`,
    evidence: cite(node, pressure.at),
  };
}

/** What a Pod shows of its node's trouble, where the Node does not yet, or is not in the dump. */
export function nodeFaultSeenBy(graph: Graph, pod: Pod): Issue | undefined {
  if (!pod.node || pod.conditions.some(({ type, status }) => type === "Ready" && status === "True")) return undefined;
  const subject = { kind: "Node", namespace: null, name: pod.node };
  const event = graph.latest(pod.events, /./);
  if (!event?.warning) return undefined;
  const issue = { subject, evidence: cite(pod, event.at) };
  if (RUNTIME_DOWN.test(event.message ?? ""))
    return {
      ...issue,
      code: "runtime-down",
      isProven: true,
      summary: `The container runtime of the node ${pod.node} does not answer: ${quoted(event.message ?? "")}.`,
      fix: RESTART_RUNTIME,
    };
  if (event.action !== "NodeNotReady" || graph.find("Node", null, pod.node)) return undefined;
  return {
    ...issue,
    code: "node-not-ready",
    isProven: false,
    summary: `The last event of ${pod.name} says that its node, ${pod.node}, is not ready.`,
    fix: "`kubectl describe node` shows whether it still is, and why.",
  };
}

/** A node stays Ready for a while after its runtime has gone. */
export function runtimeWarning(graph: Graph, node: ClusterNode): Issue | undefined {
  const event = graph.latest(node.events, /./);
  if (!event || graph.ageOf(event) > RECENT || !RUNTIME_DOWN.test(event.message ?? "")) return undefined;
  return {
    code: "runtime-down",
    isProven: false,
    subject: referenceTo(node),
    summary: `The container runtime of the node ${node.name} has just failed to answer: ${quoted(event.message ?? "")}.`,
    fix: RESTART_RUNTIME,
    evidence: cite(node, event.at),
  };
}
