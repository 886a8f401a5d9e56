import { Graph } from "@/lib/graph/graph";
import { nearest } from "@/lib/graph/spelling";
import type { Workload } from "@/lib/graph/workloads";
import { displayName, isAlive, publishedAt } from "@/lib/model/container";
import { cite } from "@/lib/model/evidence";
import type { Pod } from "@/lib/model/resource";
import type { Citation } from "@/lib/model/source";
import { signalIn, type Signal } from "@/lib/signals/signals";
import { blockingEventOf, startErrorOf, waitingMessageOf } from "@/lib/signals/start";
import { statusOf } from "@/lib/signals/status";
import { memoised } from "@/lib/util/lazy";
import { listOf, quoted } from "@/lib/util/text";
import { adviceFor } from "./advice";
import { architectureIssue } from "./architecture";
import { memoryIssue } from "./memory";
import { cause, kubectl, type CauseType, type Issue, type Rule, type Target } from "./rule";
import {
  CONFIG_MISSING,
  DISK_FULL,
  EXECUTABLE_MISSING,
  MEMORY_LIMIT,
  NOT_EXECUTABLE,
  PORT_CONFLICT,
  WRONG_ARCHITECTURE,
} from "./shared-causes";

const START_FAILED = cause(
  "start-failed",
  "Could not start",
  "The runtime could not set the container up, for another reason.",
);

/** What goes wrong between a Pod's or a container's creation and the start of its program. */
export const setup: Rule = {
  causes: [
    CONFIG_MISSING,
    MEMORY_LIMIT,
    DISK_FULL,
    WRONG_ARCHITECTURE,
    EXECUTABLE_MISSING,
    PORT_CONFLICT,
    START_FAILED,
  ],
  pod: podSetupIssue,
  container: startIssue,
};

/** For a Pod that is on a node, and whose containers wait for its sandbox or its volumes. */
function podSetupIssue(graph: Graph, workload: Workload, pod: Pod): Issue | undefined {
  const isHeldUp = pod.containers.every(
    ({ state }) =>
      state.status === "created" && /^(ContainerCreating|PodInitializing)$/.test(state.waiting?.reason ?? ""),
  );
  const [container] = pod.containers;
  if (!isHeldUp || !container) return undefined;
  const event = blockingEventOf(container);
  if (!event || !/^(FailedMount|FailedAttachVolume|FailedCreatePodSandBox)$/.test(event.action)) return undefined;
  const progress = graph.latest(pod.events, /^(Pulling|Pulled|Created|Started)$/);
  if (!event.message || (progress && graph.ageOf(progress) < graph.ageOf(event))) return undefined;
  const evidence = cite(pod, event.at);
  return (
    namedIssue(graph, { workload, container, name: workload.name }, event.message, evidence) ?? {
      cause: START_FAILED,
      isProven: (event.count ?? 1) > 1,
      subject: workload.reference,
      summary: `The kubelet cannot set up the ${event.action === "FailedCreatePodSandBox" ? "sandbox" : "volumes"} of ${workload.name}: ${quoted(event.message)}.`,
      fix:
        event.action === "FailedCreatePodSandBox"
          ? "Check the network plugin and the runtime on its node."
          : (signalIn("cluster", event.message)?.fix ??
            "Check the volume that the message names, and its driver on the node."),
      evidence,
    }
  );
}

/** Where the kubelet's message names what is wrong. */
function namedIssue(graph: Graph, target: Target, message: string, evidence: Citation[]): Issue | undefined {
  const signal = signalIn("cluster", message);
  if (signal?.id === "init-killed") return memoryIssue(target, evidence, true);
  if (signal?.id !== "object-missing") return undefined;
  const { namespace } = target.workload.reference;
  const { name = "", key } = signal.params;
  const kind = /secret/i.test(signal.params.kind ?? "") ? "Secret" : "ConfigMap";
  const issue = { cause: CONFIG_MISSING, isProven: true, subject: { kind, namespace, name }, evidence } as const;
  if (key) {
    const keys = graph.find(kind, namespace, name)?.entries.map((entry) => entry.key) ?? [];
    return {
      ...issue,
      summary: `The ${kind} ${name} has no key ${key}.${keys.length > 0 ? ` It has ${listOf(keys)}.` : ""}`,
      fix: `Add the key with ${kubectl(namespace, `edit ${kind.toLowerCase()}`, name)}, or name one that it has.`,
    };
  }
  const others = graph.all(kind).filter((other) => other.namespace === namespace);
  const meant =
    nearest(name, others, (other) => other.name) ??
    others.find((other) => other.name !== name && other.name.split("-")[0] === name.split("-")[0]);
  return {
    ...issue,
    summary: `The ${kind} ${name} does not exist, and a container that needs it cannot start.`,
    fix: `Create it with ${kubectl(namespace, kind === "Secret" ? "create secret generic" : "create configmap", name)} and its keys, or correct the name${meant ? `: there is a ${kind} ${meant.name}` : ""}.`,
  };
}

const CAUSE_OF: Partial<Record<Signal<"start">["id"], CauseType>> = {
  "no-space": DISK_FULL,
  "no-executable": EXECUTABLE_MISSING,
  "not-executable": NOT_EXECUTABLE,
};

function startIssue(graph: Graph, target: Target): Issue | undefined {
  const { workload, container, name } = target;
  const { id } = statusOf(container);
  if (id !== "start-failed" && id !== "config-failed") return undefined;
  const error = startErrorOf(container);
  const [{ text, at }, signal] = [error ?? waitingMessageOf(container), error?.signal];
  const evidence = cite(container, at, container.state.error ? undefined : container.at.waiting);
  if (signal?.id === "wrong-binary") return architectureIssue(graph, target, evidence);
  if (signal?.id === "port-taken" && signal.params.port)
    return hostPortIssue(graph, target, signal.params.port, evidence);
  const said = text ? `: ${quoted(text)}` : ` (${container.state.waiting?.reason})`;
  return (
    namedIssue(graph, target, text, evidence) ?? {
      cause: (signal && CAUSE_OF[signal.id]) ?? START_FAILED,
      isProven: true,
      restatesStatus: true,
      subject: workload.reference,
      summary: signal
        ? `${name} could not start: ${signal.means}.`
        : error
          ? `${name} could not start${said}.`
          : `The kubelet cannot create the container of ${name}${said}.`,
      fix: adviceFor(container) ?? (text ? "Correct what the message names." : "The Pod's events say why."),
      evidence,
    }
  );
}

const publishedIn = memoised(
  ({ scope }: Graph) =>
    new Map(
      scope.containers
        .filter(({ state }) => isAlive(state))
        .flatMap((container) =>
          (container.ports ?? []).flatMap((each) =>
            publishedAt(each).map(({ port }) => [port, { container, at: each.at }] as const),
          ),
        ),
    ),
);

function hostPortIssue(graph: Graph, { workload, name }: Target, port: string, evidence: Citation[]): Issue {
  const { container: holder, at } = publishedIn(graph).get(port) ?? {};
  return {
    cause: PORT_CONFLICT,
    isProven: true,
    subject: workload.reference,
    summary: `${name} cannot start: host port ${port} is ${holder ? `held by the container ${displayName(holder)}` : "in use"}.`,
    fix: holder
      ? `Stop ${displayName(holder)}, or publish another host port.`
      : `Publish another host port, or stop what holds it: \`sudo ss -tulpn 'sport = :${port}'\` names it.`,
    evidence: [...evidence, ...(holder ? cite(holder, at) : [])],
  };
}
