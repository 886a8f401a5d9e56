import { quantityOf } from "@/lib/model/quantity";
import type { Controller, Quota } from "@/lib/model/resource";
import type { Citation } from "@/lib/model/source";
import { listOf } from "@/lib/util/text";
import { quoted } from "@/lib/views/verdict/judgement";
import { cite, kubectl, referenceTo, type Issue } from "./rule";
import type { Graph } from "@/lib/graph/graph";
import type { Workload } from "@/lib/graph/workloads";

/** Why a controller has fewer Pods than it wants. */
export function admissionFault(graph: Graph, workload: Workload): Issue | undefined {
  for (const controller of workload.controllers.toReversed()) {
    const refusal = refusalOf(graph, controller);
    if (refusal)
      return explain(graph, workload, refusal.message, [...refusal.evidence, ...cite(controller, controller.at.desired)]);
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
  const [, exceeded, requested = "", used, limited] =
    /exceeded quota: ([^,\s]+), requested: (\S+), used: (\S+), limited: (\S+)/.exec(message) ?? [];
  const [, failed, unspecified] = /failed quota: ([^:\s]+): must specify (.*)/.exec(message) ?? [];
  const name = exceeded ?? failed;
  if (name) {
    const quota = graph.find("ResourceQuota", namespace, name);
    const lines = quota?.limits
      .filter(({ resource }) => message.includes(resource))
      .flatMap(({ at }) => cite(quota, ...at));
    return {
      ...issue,
      code: "quota-exceeded",
      subject: { kind: "ResourceQuota", namespace, name },
      summary: exceeded
        ? `The quota ${name} refuses a Pod of ${workload.name}: it asks for ${requested}, with ${used} in use and a limit of ${limited}.`
        : `The quota ${name} refuses a Pod of ${workload.name}, which must specify ${unspecified}.`,
      fix: exceeded
        ? `Raise ${listOf(requested.split(",").map((pair) => pair.split("=")[0] ?? ""))} with ${kubectl(namespace, "edit resourcequota", name)}, or ask for less.`
        : "Set those requests and limits on every container, or give the namespace a LimitRange with defaults.",
      evidence: [...evidence, ...(lines ?? [])],
    };
  }
  const account = /serviceaccount "([^"]+)" not found/.exec(message)?.[1];
  if (account) {
    if (graph.find("ServiceAccount", namespace, account)) return undefined;
    return {
      ...issue,
      code: "service-account-missing",
      subject: { kind: "ServiceAccount", namespace, name: account },
      summary: `The ServiceAccount ${account} does not exist, so no Pod that names it can be made.`,
      fix: `Create it with ${kubectl(namespace, "create serviceaccount", account)}, or correct serviceAccountName.`,
    };
  }
  return {
    ...issue,
    code: "pod-refused",
    subject: workload.reference,
    summary: `The API server refuses the Pods of ${workload.name}: ${quoted(message)}.`,
    fix: "Change the Pod template to meet the rule that the message names, or mend the webhook.",
  };
}

type Limit = Quota["limits"][number];

const LARGE_DISK = 20 * 2 ** 30;
const roomIn = ({ hard, used }: Limit): number => (quantityOf(hard) ?? Infinity) - (quantityOf(used ?? "") ?? 0);

export const SERVICE_QUOTAS = /^(count\/)?services$/;

/** A workload that has ports and no Service, where the quota has no room for one. */
export function unservedFault(graph: Graph, workload: Workload): Issue | undefined {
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
    fullQuotaFault(
      graph,
      namespace,
      SERVICE_QUOTAS,
      `No Service selects ${workload.name}, which has ports`,
      cite(container, container.ports?.[0]?.at),
    )
  );
}

/** A quota that would refuse one more of something. What it refused leaves no trace, so this is an inference. */
export function fullQuotaFault(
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
    code: "quota-exceeded",
    isProven: false,
    subject: referenceTo(quota),
    summary: `${missing}, and the quota ${quota.name} ${isFull(limit) ? "is full for" : "limits"} ${limit.resource} (${limit.used ?? "an unknown amount"} used of ${limit.hard}), so it was probably refused.`,
    fix: `Apply its manifest again, which shows whether the quota refuses it. If so, raise ${limit.resource} with ${kubectl(namespace, "edit resourcequota", quota.name)}.`,
    evidence: [...cite(quota, ...limit.at), ...evidence],
  };
}
