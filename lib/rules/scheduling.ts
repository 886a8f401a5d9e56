import { Graph } from "@/lib/graph/graph";
import type { Workload } from "@/lib/graph/workloads";
import { cite } from "@/lib/model/evidence";
import type { ClusterNode, Pod, PodSpec, Taint } from "@/lib/model/resource";
import { hasLabels, meets, showLabels, showRequirement } from "@/lib/model/selector";
import type { Citation } from "@/lib/model/source";
import { isWaitingForNode, schedulerMessageOf } from "@/lib/signals/start";
import { unique } from "@/lib/util/group";
import { memoised } from "@/lib/util/lazy";
import { listOf, quoted } from "@/lib/util/text";
import { formatRoughBytes } from "@/lib/util/units";
import { nodeIssue } from "./nodes";
import { cause, kubectl, type Issue, type Rule } from "./rule";
import { PORT_CONFLICT } from "./shared-causes";

const SCHEDULER_DOWN = cause("scheduler-down", "No scheduler", "Pods wait with no node and no word from a scheduler.");
const NODE_CORDONED = cause("node-cordoned", "Nodes cordoned", "The nodes that could take a Pod are cordoned.");
const TAINT_NOT_TOLERATED = cause(
  "taint-not-tolerated",
  "Taint not tolerated",
  "The nodes that could take a Pod have a taint that keeps it off.",
);
const NODE_SELECTOR_UNMET = cause(
  "node-selector-unmet",
  "Node selector unmet",
  "No node has the labels that a Pod selects.",
);
const NODE_AFFINITY_UNMET = cause(
  "node-affinity-unmet",
  "Node affinity unmet",
  "No node meets a Pod's required node affinity, or its volume's.",
);
const POD_AFFINITY_UNMET = cause(
  "pod-affinity-unmet",
  "Pod affinity unmet",
  "A Pod's affinity, anti-affinity or spread rules leave it no node.",
);
const REQUESTS_DO_NOT_FIT = cause(
  "requests-do-not-fit",
  "Requests do not fit",
  "No node has room for what a Pod requests.",
);
const UNSCHEDULABLE = cause(
  "unschedulable",
  "Cannot be scheduled",
  "The scheduler finds no node for a Pod, for another reason.",
);

/** The Pods of one revision wait for one reason, and there may be thousands. */
const issuesByRevision = memoised<Workload, Map<string, Issue | undefined>>(() => new Map());

export const scheduling: Rule = {
  causes: [
    SCHEDULER_DOWN,
    NODE_CORDONED,
    TAINT_NOT_TOLERATED,
    NODE_SELECTOR_UNMET,
    NODE_AFFINITY_UNMET,
    POD_AFFINITY_UNMET,
    REQUESTS_DO_NOT_FIT,
    UNSCHEDULABLE,
  ],
  pod(graph, workload, pod) {
    if (!isWaitingForNode(pod)) return undefined;
    const known = issuesByRevision(workload);
    const revision = pod.owner && pod.owner.kind !== "StatefulSet" ? pod.owner.name : pod.name;
    if (!known.has(revision)) known.set(revision, schedulingIssue(graph, workload, pod));
    return known.get(revision);
  },
};

interface Waiting {
  graph: Graph;
  name: string;
  spec: PodSpec;
  message: string;
  /** The nodes that its selector and affinity allow. */
  wanted: ClusterNode[];
}

type Finding = Pick<Issue, "cause" | "summary" | "fix" | "key"> & { evidence?: Citation[] };

const SCHEDULER_PATIENCE = 10_000;
const CONTROL_PLANE = /^node-role\.kubernetes\.io\/(control-plane|master)$/;
const LOST = /^node\.kubernetes\.io\/(unreachable|not-ready|\w+-pressure)$/;

function schedulingIssue(graph: Graph, workload: Workload, pod: Pod): Issue | undefined {
  const { message, evidence } = schedulerMessageOf(graph, pod) ?? {};
  if (!message || !evidence) return silentScheduler(graph, pod);

  const spec = pod.spec();
  const wanted = graph
    .all("Node")
    .filter(({ labels }) => hasLabels(labels, spec.nodeSelector) && meetsAffinity(spec, labels));
  const waiting = { graph, name: workload.name, spec, message, wanted };
  // Each node is counted under the first filter that it fails, so the last filter named is what stops the best nodes.
  const finding = [podAffinity, volumeAffinity, requests, hostPort, labels, taint].reduce<Finding | undefined>(
    (found, rule) => found ?? rule(waiting),
    undefined,
  );
  const lost =
    finding || !/node\.kubernetes\.io\/(unreachable|not-ready|\w+-pressure)|untolerated taint\(s\)/.test(message)
      ? undefined
      : wanted.map(nodeIssue).find(Boolean);
  const found = finding ?? (lost ? undefined : (cordon(waiting) ?? otherReason(waiting)));
  return found
    ? { ...found, isProven: true, subject: workload.reference, evidence: [...evidence, ...(found.evidence ?? [])] }
    : lost;
}

function silentScheduler(graph: Graph, pod: Pod): Issue | undefined {
  const isSeen =
    pod.conditions.some(({ type }) => type === "PodScheduled") || graph.latest(pod.events, /^FailedScheduling$/);
  if (isSeen || (graph.since(pod.createdAt) ?? Infinity) < SCHEDULER_PATIENCE) return undefined;
  const { scheduler } = pod.spec();
  const isDefault = !scheduler || scheduler === "default-scheduler";
  const name = isDefault ? "kube-scheduler" : scheduler;
  return {
    cause: SCHEDULER_DOWN,
    isProven: false,
    subject: { kind: "Pod", namespace: isDefault ? "kube-system" : null, name },
    summary: `${name} is probably not running: a Pod waits with no node, and no scheduler has recorded anything about it.`,
    fix: isDefault
      ? "`kubectl -n kube-system get lease kube-scheduler -o yaml` shows when it was last alive. Check its manifest and log on the control plane."
      : "Start that scheduler, or remove schedulerName from the Pod template.",
    evidence: cite(pod, pod.at.phase, pod.at.name),
  };
}

const meetsAffinity = ({ nodeAffinity }: PodSpec, labels: ClusterNode["labels"]): boolean =>
  !nodeAffinity?.length || nodeAffinity.some((terms) => terms.every((term) => meets(labels, term)));

function podAffinity({ name, spec, message }: Waiting): Finding | undefined {
  const rules =
    /didn't (?:match|satisfy) (?:existing )?(pods? (?:anti-affinity|affinity\S*) rules|pod topology spread constraints)/.exec(
      message,
    )?.[1];
  if (!rules) return undefined;
  const terms = (spec.podAffinity ?? []).map(
    ({ isAnti, selector, topology }) =>
      `${isAnti ? "away from" : "beside"} Pods with ${selector.map(showRequirement).join(", ")} (by ${topology})`,
  );
  return {
    cause: POD_AFFINITY_UNMET,
    summary: `${name} cannot be scheduled: ${rules} leave it no node.${terms.length > 0 ? ` It must run ${listOf(terms)}.` : ""}`,
    fix: "Make the rule preferred instead of required, correct its selector, or add a node that meets it.",
    evidence: cite(spec, spec.at.affinity),
  };
}

function volumeAffinity({ name, message }: Waiting): Finding | undefined {
  if (!/volume node affinity conflict|PersistentVolume's node affinity/.test(message)) return undefined;
  return {
    cause: NODE_AFFINITY_UNMET,
    summary: `${name} cannot be scheduled: the node affinity of its volume allows none of the nodes that could take it.`,
    fix: "Bring back a node in the volume's zone, or move the data to a volume that the nodes can reach.",
  };
}

function requests({ name, spec, message, wanted }: Waiting): Finding | undefined {
  const short = unique(
    [...message.matchAll(/Insufficient ([\w./-]*\w)|Too many (pods)/g)].map(
      ([, resource, pods]) => resource ?? pods ?? "",
    ),
  );
  if (short.length === 0) return undefined;
  const open = wanted.filter((node) => !node.isCordoned && untolerated(spec, node).length === 0);
  const parts = short.map((resource) => {
    const show = (amount: number): string =>
      /memory|storage|hugepages/.test(resource) ? formatRoughBytes(amount) : String(Number(amount.toFixed(3)));
    const roomOf = (node: ClusterNode): number =>
      Math.max(0, (node.allocatable[resource] ?? 0) - (node.requested?.[resource] ?? 0));
    const [roomiest] = open.toSorted((a, b) => roomOf(b) - roomOf(a));
    const asked = spec.requests[resource];
    const room = roomiest
      ? `, and the roomiest node, ${roomiest.name}, has ${show(roomOf(roomiest))} ${roomiest.requested ? "free" : "before other Pods take their share"}`
      : "";
    return {
      text: asked ? ` It requests ${show(asked)} of ${resource}${room}.` : "",
      evidence: roomiest ? cite(roomiest, roomiest.at.allocatable) : [],
    };
  });
  return {
    cause: REQUESTS_DO_NOT_FIT,
    summary: `${name} cannot be scheduled: no node has enough ${short.map((resource) => (resource === "pods" ? "room for pods" : resource)).join(" or ")}.${parts.map(({ text }) => text).join("")}`,
    fix: `Lower its request for ${listOf(short)}, free some on a node, or add a larger node.`,
    evidence: parts.flatMap(({ evidence }) => evidence),
  };
}

function hostPort({ name, spec, message }: Waiting): Finding | undefined {
  if (!message.includes("free ports")) return undefined;
  const ports = spec.containers
    .flatMap(({ ports }) => ports ?? [])
    .flatMap(({ requested }) => requested ?? [])
    .map(({ port }) => port);
  return {
    cause: PORT_CONFLICT,
    summary: `${name} cannot be scheduled: other Pods hold its host port ${listOf(ports)} on every node that could take it.`,
    fix: "Drop hostPort, choose another, or run no more replicas than there are nodes.",
  };
}

function labels({ graph, name, spec, message, wanted }: Waiting): Finding | undefined {
  if (!/didn't match (Pod's )?node (affinity|selector)/.test(message)) return undefined;
  const nodes = graph.all("Node");
  const selector = spec.nodeSelector;
  const hasSelector = Object.keys(selector).length > 0;
  // The nodes that it asks for exist, and something else keeps it off them.
  const isKnown =
    spec.nodeAffinity !== null ||
    (hasSelector && wanted.every((node) => node.isCordoned || untolerated(spec, node).length > 0));
  if (
    wanted.length > 0 &&
    isKnown &&
    (hasSelector || spec.nodeAffinity?.length) &&
    (spec.nodeAffinity !== null || wanted.length < nodes.length)
  )
    return undefined;
  const onNodes = (keys: string[]): string => {
    const found = unique(
      nodes.flatMap(({ labels }) =>
        keys.filter((key) => Object.hasOwn(labels, key)).map((key) => `${key}=${labels[key]}`),
      ),
    );
    return nodes.length === 0
      ? ""
      : found.length > 0
        ? ` The nodes have ${listOf(found)}.`
        : ` No node has a label ${keys.join(" or ")}.`;
  };
  const seen = nodes.slice(0, 3).flatMap((node) => cite(node, node.at.labels));
  if (hasSelector && !nodes.some(({ labels }) => hasLabels(labels, selector)))
    return {
      cause: NODE_SELECTOR_UNMET,
      summary: `${name} cannot be scheduled: it selects nodes with ${showLabels(selector)}, and none that could take it matches.${onNodes(Object.keys(selector))}`,
      fix: `Correct its nodeSelector, or give a node ${showLabels(selector)} with \`kubectl label node\`.`,
      evidence: [...cite(spec, spec.at.nodeSelector), ...seen],
    };
  const terms = spec.nodeAffinity ?? [];
  const asked = terms.map((all) => all.map(showRequirement).join(" and ")).join(", or ");
  return {
    cause: NODE_AFFINITY_UNMET,
    summary: `${name} cannot be scheduled: no node that could take it meets its required node affinity${asked ? `, ${asked}.${onNodes(unique(terms.flat().map(({ key }) => key)))}` : ", whose terms the dump does not record."}`,
    fix: "Correct spec.affinity.nodeAffinity in its template, or label a node to match.",
    evidence: [...cite(spec, spec.at.affinity), ...seen],
  };
}

function untolerated({ tolerations }: PodSpec, { taints }: ClusterNode): Taint[] {
  return taints.filter(
    ({ key, value, effect }) =>
      effect !== "PreferNoSchedule" &&
      !tolerations.some(
        (each) =>
          (!each.key || each.key === key) &&
          (each.matchesAnyValue || each.value === value) &&
          (!each.effect || each.effect === effect),
      ),
  );
}

function taint({ name, spec, message, wanted }: Waiting): Finding | undefined {
  if (!/taint/.test(message)) return undefined;
  const named = [...message.matchAll(/taint \{([^:}]+): ?([^}]*)\}/g)].map(([, key = "", value = ""]) => ({
    key,
    value,
  }));
  const open = wanted.filter(({ isCordoned }) => !isCordoned);
  const all = wanted.length > 0 ? open.flatMap((node) => untolerated(spec, node)) : named;
  const own = all.filter(({ key }) => !CONTROL_PLANE.test(key) && !LOST.test(key));
  // The control plane's taint is meant to be there, so it is the cause only where there is no other node.
  const taints = own.length > 0 || /unschedulable/.test(message) || all.some(({ key }) => LOST.test(key)) ? own : all;
  if (taints.length === 0 && (wanted.length > 0 || named.length > 0)) return undefined;
  const shown = listOf(unique(taints.map(({ key, value }) => (value ? `${key}=${value}` : key))));
  return {
    cause: TAINT_NOT_TOLERATED,
    key: shown,
    summary: `${name} cannot be scheduled: the nodes that could take it have ${shown ? `the taint ${shown}` : "a taint"}, which it does not tolerate.`,
    fix: "Add a toleration for it to the Pod template, or take it off a node with `kubectl taint node NODE KEY-`.",
    evidence: [...open.slice(0, 3).flatMap((node) => cite(node, node.at.taints)), ...cite(spec, spec.at.tolerations)],
  };
}

function otherReason({ name, message }: Waiting): Finding {
  return {
    cause: UNSCHEDULABLE,
    summary: `${name} cannot be scheduled: ${quoted(message)}.`,
    fix: "Add a node that can take it, or lift the constraint that the message names.",
  };
}

function cordon({ name, spec, message, wanted }: Waiting): Finding | undefined {
  if (!/were unschedulable/.test(message)) return undefined;
  const isOpen = (node: ClusterNode): boolean => !node.isCordoned && untolerated(spec, node).length === 0;
  const namesMore =
    /\d+ (?!node\(s\) (were unschedulable|had (untolerated )?taint|didn't match (Pod's )?node))[a-z]/i.test(
      message.replace(/^.*?available: /, ""),
    );
  if (namesMore && wanted.some(isOpen)) return undefined;
  const cordoned = wanted.filter(({ isCordoned }) => isCordoned);
  const workers = cordoned.filter(
    ({ labels }) =>
      !Object.keys(labels).some((key) => CONTROL_PLANE.test(key)) && labels["kubernetes.io/role"] !== "master",
  );
  const nodes = workers.length > 0 ? workers : cordoned;
  const names = listOf(nodes.map((node) => node.name));
  return {
    cause: NODE_CORDONED,
    key: names,
    summary: `${name} cannot be scheduled: every node that could take it is cordoned${names ? ` (${names})` : `. The scheduler says ${quoted(message)}`}.`,
    fix: `When its maintenance is over, run ${kubectl(null, "uncordon", nodes[0]?.name ?? "NODE")}.`,
    evidence: nodes.slice(0, 3).flatMap((node) => cite(node, node.at.unschedulable)),
  };
}
