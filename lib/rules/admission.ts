import { Graph } from "@/lib/graph/graph";
import type { Workload } from "@/lib/graph/workloads";
import { cite } from "@/lib/model/evidence";
import { quantityOf } from "@/lib/model/quantity";
import type { Controller, Quota } from "@/lib/model/resource";
import type { Citation } from "@/lib/model/source";
import { signalIn } from "@/lib/signals/signals";
import { listOf, quoted } from "@/lib/util/text";
import { cause, kubectl, referenceTo, type Issue, type Rule } from "./rule";

const QUOTA_EXCEEDED = cause(
  "quota-exceeded",
  "Quota exceeded",
  "A ResourceQuota refuses a Pod, or is full beside a Service or a claim that is missing.",
);
const SERVICE_ACCOUNT_MISSING = cause(
  "service-account-missing",
  "ServiceAccount missing",
  "Pods are refused because their ServiceAccount is missing.",
);
const POD_REFUSED = cause(
  "pod-refused",
  "Pod refused",
  "The API server or a webhook refuses a controller's Pods for another reason.",
);

export const admission: Rule = {
  causes: [QUOTA_EXCEEDED, SERVICE_ACCOUNT_MISSING, POD_REFUSED],
  workload(graph, workload) {
    const refused = admissionIssue(graph, workload);
    const unserved = refused ? undefined : unservedIssue(graph, workload);
    return unserved ? { ...unserved, isFallback: true } : refused;
  },
};

/** Why a controller has fewer Pods than it wants. */
function admissionIssue(graph: Graph, workload: Workload): Issue | undefined {
  for (const controller of workload.controllers.toReversed()) {
    const refusal = refusalOf(graph, controller);
    if (refusal)
      return explain(graph, workload, refusal.message, [
        ...refusal.evidence,
        ...cite(controller, controller.at.desired),
      ]);
  }
  return undefined;
}

function refusalOf(graph: Graph, controller: Controller): { message: string; evidence: Citation[] } | undefined {
  const { desired, current, conditions, events } = controller;
  const condition = conditions.find(({ type, status }) => type === "ReplicaFailure" && status === "True");
  if (condition?.message && desired !== 0)
    return { message: condition.message, evidence: cite(controller, condition.at) };
  if (desired === null || current === null || current >= desired) return undefined;
  const event = graph.latest(events, condition ? /^FailedCreate$/ : /^(Failed|Successful)Create$/);
  return event?.action === "FailedCreate"
    ? { message: event.message ?? "", evidence: cite(controller, event.at) }
    : undefined;
}

function explain(graph: Graph, workload: Workload, message: string, evidence: Citation[]): Issue | undefined {
  const { namespace } = workload.reference;
  const issue = { isProven: true, evidence };
  const signal = signalIn("cluster", message);
  const { name = "", requested, used, limited, unspecified } = signal?.params ?? {};
  if (signal?.id === "quota-exceeded") {
    const quota = graph.find("ResourceQuota", namespace, name);
    const lines = quota?.limits
      .filter(({ resource }) => message.includes(resource))
      .flatMap(({ at }) => cite(quota, ...at));
    return {
      ...issue,
      cause: QUOTA_EXCEEDED,
      subject: { kind: "ResourceQuota", namespace, name },
      summary: requested
        ? `The quota ${name} refuses a Pod: it asks for ${requested}, with ${used} in use and a limit of ${limited}.`
        : `The quota ${name} refuses a Pod, which must specify ${unspecified}.`,
      fix: requested
        ? `Raise ${listOf(requested.split(",").map((pair) => pair.split("=")[0] ?? ""))} with ${kubectl(namespace, "edit resourcequota", name)}, or ask for less.`
        : "Set those requests and limits on every container, or give the namespace a LimitRange with defaults.",
      evidence: [...evidence, ...(lines ?? [])],
    };
  }
  if (signal?.id === "account-missing") {
    if (graph.find("ServiceAccount", namespace, name)) return undefined;
    return {
      ...issue,
      cause: SERVICE_ACCOUNT_MISSING,
      subject: { kind: "ServiceAccount", namespace, name },
      summary: `The ServiceAccount ${name} does not exist, so no Pod that names it can be made.`,
      fix: `Create it with ${kubectl(namespace, "create serviceaccount", name)}, or correct serviceAccountName.`,
    };
  }
  return {
    ...issue,
    cause: POD_REFUSED,
    subject: workload.reference,
    summary: `The API server refuses the Pods of ${workload.name}: ${quoted(message)}.`,
    fix: "Change the Pod template to meet the rule that the message names, or fix the webhook.",
  };
}

type Limit = Quota["limits"][number];

const LARGE_DISK = 20 * 2 ** 30;
const roomIn = ({ hard, used }: Limit): number => (quantityOf(hard) ?? Infinity) - (quantityOf(used ?? "") ?? 0);

export const SERVICE_QUOTAS = /^(count\/)?services$/;

/** A workload that has ports and no Service, where the quota has no room for one. */
function unservedIssue(graph: Graph, workload: Workload): Issue | undefined {
  const { namespace } = workload.reference;
  if (
    graph.all("ResourceQuota").length === 0 ||
    !graph.lists({ kind: "Service", namespace }) ||
    graph.servicesOf(workload).length > 0
  )
    return undefined;
  const container = workload.pods[0]?.containers.find(({ ports }) => ports?.length);
  return (
    container &&
    fullQuotaIssue(
      graph,
      namespace,
      SERVICE_QUOTAS,
      `No Service selects ${workload.name}, which has ports`,
      cite(container, container.ports?.[0]?.at),
    )
  );
}

/** A quota that would refuse one more of something. What it refused leaves no trace, so this is an inference. */
export function fullQuotaIssue(
  graph: Graph,
  namespace: string | null,
  resources: RegExp,
  missing: string,
  evidence: Citation[],
): Issue | undefined {
  const isFull = (limit: Limit): boolean => roomIn(limit) <= 0;
  const limits = graph
    .all("ResourceQuota")
    .filter((quota) => quota.namespace === namespace)
    .flatMap((quota) =>
      quota.limits.filter(({ resource }) => resources.test(resource)).map((limit) => ({ quota, limit })),
    );
  // A size can be refused by a quota that is not full, but hardly by one with room for a large disk.
  const found =
    limits.find(({ limit }) => isFull(limit)) ??
    limits.find(({ limit }) => limit.resource.endsWith("storage") && roomIn(limit) < LARGE_DISK);
  if (!found) return undefined;
  const { quota, limit } = found;
  return {
    cause: QUOTA_EXCEEDED,
    isProven: false,
    subject: referenceTo(quota),
    summary: `${missing}, and the quota ${quota.name} ${isFull(limit) ? "is full for" : "limits"} ${limit.resource} (${limit.used ?? "an unknown amount"} used of ${limit.hard}), so it was probably refused.`,
    fix: `Apply its manifest again, which shows whether the quota refuses it. If so, raise ${limit.resource} with ${kubectl(namespace, "edit resourcequota", quota.name)}.`,
    evidence: [...cite(quota, ...limit.at), ...evidence],
  };
}
