import { displayName, isAlive, publishedAt } from "@/lib/model/container";
import type { Pod } from "@/lib/model/resource";
import type { Citation } from "@/lib/model/source";
import { memoised } from "@/lib/util/lazy";
import { listOf, lowerFirst } from "@/lib/util/text";
import { quoted } from "@/lib/views/verdict/judgement";
import { isStartError, judgeStartError } from "@/lib/views/verdict/start-errors";
import { familyOf } from "@/lib/signals/catalog/start";
import type { CauseCode } from "./codes";
import { cite, kubectl, type Issue, type Target } from "./rule";
import type { Graph } from "@/lib/graph/graph";
import { nearest } from "@/lib/graph/spelling";
import type { Workload } from "@/lib/graph/workloads";
import { architectureFault, memoryFault } from "./program";

// What goes wrong between a Pod's or a container's creation and the start of its program.

const INIT_KILLED = /init was OOM-killed|memory limit too low|cannot allocate memory/i;

/** For a Pod that is on a node, and whose containers wait for its sandbox or its volumes. */
export function podSetupFault(graph: Graph, workload: Workload, pod: Pod): Issue | undefined {
  const isHeldUp = pod.containers.every(
    ({ state }) =>
      state.status === "created" && /^(ContainerCreating|PodInitializing)$/.test(state.waiting?.reason ?? ""),
  );
  const [container] = pod.containers;
  if (!isHeldUp || !container) return undefined;
  const actions = /^(FailedMount|FailedAttachVolume|FailedCreatePodSandBox)$/;
  const event =
    graph.latest(pod.events, actions, /not found|non-existent|OOM-killed/) ?? graph.latest(pod.events, actions);
  const progress = graph.latest(pod.events, /^(Pulling|Pulled|Created|Started)$/);
  if (!event?.message || (progress && graph.ageOf(progress) < graph.ageOf(event))) return undefined;
  const evidence = cite(pod, event.at);
  if (INIT_KILLED.test(event.message)) return memoryFault({ workload, container, name: workload.name }, evidence, true);
  return (
    missingConfig(graph, pod.namespace, event.message, evidence) ?? {
      code: "start-failed",
      isProven: (event.count ?? 1) > 1,
      subject: workload.reference,
      summary: `The kubelet cannot set up the ${event.action === "FailedCreatePodSandBox" ? "sandbox" : "volumes"} of ${workload.name}: ${quoted(event.message)}.`,
      fix:
        event.action === "FailedCreatePodSandBox"
          ? "Check the network plugin and the runtime on its node."
          : "Check the volume that the message names, and its driver on the node.",
      evidence,
    }
  );
}

function missingConfig(
  graph: Graph,
  namespace: string | null,
  message: string,
  evidence: Citation[],
): Issue | undefined {
  const [, type, whole] = /\b(secret|configmap)s? "([^"]+)" not found/i.exec(message) ?? [];
  const [, key, keyType, holder] = /couldn't find key (\S+) in (Secret|ConfigMap) (?:\S+\/)?(\S+)/.exec(message) ?? [];
  const name = whole ?? holder;
  if (!name) return undefined;
  const kind = /secret/i.test(type ?? keyType ?? "") ? "Secret" : "ConfigMap";
  const issue = { code: "config-missing", isProven: true, subject: { kind, namespace, name }, evidence } as const;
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

export function startFault(graph: Graph, target_: Target): Issue | undefined {
  const { workload, container, name } = target_;
  const { state, at } = container;
  const issue = { isProven: true, subject: workload.reference };
  if (/^(Create|Run)Container(Config)?Error$/.test(state.waiting?.reason ?? "") && !state.error) {
    const event = graph.latest(container.events, /^Failed$/);
    const message = state.waiting?.message ?? event?.message ?? "";
    const evidence = cite(
      container,
      state.waiting?.message ? at.waiting?.replace(/reason$/, "message") : event?.at,
      at.waiting,
    );
    if (INIT_KILLED.test(message)) return memoryFault(target_, evidence, true);
    return (
      missingConfig(graph, workload.reference.namespace, message, evidence) ?? {
        ...issue,
        code: codeOf(message),
        summary: `The kubelet cannot create the container of ${name}${message ? `: ${quoted(message)}` : ` (${state.waiting?.reason})`}.`,
        fix: message ? "Correct what the message names in the Pod template." : "The Pod's events say why.",
        evidence,
      }
    );
  }
  if (state.status === "running" || !isStartError(container)) return undefined;
  const error = (state.error ?? "").slice(0, 4000);
  const evidence = cite(container, at.error);
  if (INIT_KILLED.test(error)) return memoryFault(target_, evidence, true);
  if (/exec format error/.test(error)) return architectureFault(graph, target_, evidence);
  const { claims, next } = judgeStartError(container);
  if (next?.do === "find-port") return hostPortFault(graph, target_, next.port, evidence);
  return {
    ...issue,
    code: codeOf(error),
    summary: `${name} ${lowerFirst(claims[0]?.text ?? "Could not start.")}`,
    fix: claims.find(({ kind }) => kind === "fix")?.text ?? `Go by the engine's message, ${quoted(error)}.`,
    evidence,
  };
}

const codeOf = (message: string): CauseCode => familyOf(message)?.cause ?? "start-failed";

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

function hostPortFault(graph: Graph, { workload, name }: Target, port: string, evidence: Citation[]): Issue {
  const { container: holder, at } = publishedIn(graph).get(port) ?? {};
  return {
    code: "port-conflict",
    isProven: true,
    subject: workload.reference,
    summary: `${name} cannot start: host port ${port} is ${holder ? `held by the container ${displayName(holder)}` : "in use"}.`,
    fix: holder
      ? `Stop ${displayName(holder)}, or publish another host port.`
      : `Publish another host port, or stop what holds it: \`sudo ss -tulpn 'sport = :${port}'\` names it.`,
    evidence: [...evidence, ...(holder ? cite(holder, at) : [])],
  };
}
