import { isAlive, publishedAt, type Container } from "@/lib/model/container";
import type { Service } from "@/lib/model/resource";
import { groupBy, unique } from "@/lib/util/group";
import { memoised } from "@/lib/util/lazy";
import { clip } from "@/lib/util/text";
import { callsIn, CLUSTER_SUFFIX, type Call, type Callee } from "@/lib/graph/calls";
import type { CauseCode } from "@/lib/rules/codes";
import { recentSignals, isFailing, lastSignals } from "@/lib/signals/current";
import { addressFault, type Attempt } from "@/lib/rules/addresses";
import { serviceFault } from "@/lib/rules/services";
import { Graph } from "@/lib/graph/graph";
import type { Workload } from "@/lib/graph/workloads";
import { isLoopback } from "@/lib/graph/services/service";
import { isAboutCall, type LogSignal } from "@/lib/signals/logs";
import type { Break } from "./breaks";
import { readinessOfWorkload } from "./readiness";

/** All that a container is set to call at one host. */
export interface Connection {
  host: string;
  ports: number[];
  /** The variables, flags and files that hold the address. */
  settings: string[];
  target: Callee | undefined;
  broken: Break | null;
}

const OF_CAUSES: Partial<Record<CauseCode, Break["code"]>> = {
  "address-wrong-host": "no-such-name",
  "config-missing": "no-such-name",
  "quota-exceeded": "no-such-name",
  "dns-failure": "dns-failure",
  "address-wrong-port": "wrong-port",
  "no-shared-network": "no-shared-network",
  "service-wrong-port": "undeclared-port",
  "service-wrong-protocol": "wrong-port",
  "service-selects-nothing": "no-endpoints",
  "scaled-to-zero": "no-endpoints",
};

export function connectionsOf(graph: Graph, container: Container): Connection[] {
  const workload = graph.workloadOf(container);
  if (!workload) return [];
  const calls = callsIn(graph);
  const hasFailed = isFailing(graph, container);
  const signals = hasFailed
    ? lastSignals(container)
    : container.state.status === "running"
      ? recentSignals(graph, container)
      : [];
  const logged = signals
    .filter((signal) => isAboutCall(signal) || signal.kind === "credentials")
    .flatMap((signal) => {
      const call = calls.behind(container, signal);
      return call ? { signal, call } : [];
    });
  // An address that is built into the program shows only in its log.
  const all = [
    ...calls.of(container),
    ...logged.map(({ call }) => call).filter(({ setting, target }) => !setting && target),
  ];
  return [...groupBy(all, ({ host }) => host)].map(([host, group]) => {
    const own = logged.filter(({ call }) => call.host === host).map(({ signal }) => signal);
    // Programs that are well often fail a call or two while their neighbours start.
    const signal = hasFailed || (own.length > 2 && (own[0]?.fromEnd ?? 0) < 3) ? own[0] : undefined;
    const breaks = group.map((call) =>
      breakOf(graph, { workload, container, name: workload.name, call, signal, isFailing: hasFailed }),
    );
    return {
      host,
      ports: unique(group.flatMap(({ port }) => port ?? [])),
      settings: unique(
        group
          .map(({ setting, portSetting, isOrdering }) =>
            setting ? [setting, portSetting ?? []].flat() : isOrdering ? "depends_on or a link" : "its log",
          )
          .flat(),
      ),
      target: group[0].target,
      broken: breaks.find(Boolean) ?? null,
    };
  });
}

function breakOf(graph: Graph, attempt: Attempt): Break | undefined {
  const { container, call, signal } = attempt;
  const { host, target } = call;
  const isOwn = isLoopback(host);
  if (container.settings.extraHosts?.some((entry) => entry.split(/[:=]/)[0] === host)) return loggedBreak(signal);
  const ofTarget = target && targetBreak(graph, target, call);
  // A container that is not up has no networks and no name, so only a Service's faults can be told apart from that.
  if (ofTarget && !target.service) return ofTarget;
  // Two networks are apart whether or not the caller has noticed.
  const issue =
    isOwn && !attempt.isFailing && !signal
      ? undefined
      : addressFault(graph, { ...attempt, isFailing: attempt.isFailing || (target !== undefined && isAlive(container.state)) });
  const code = issue && OF_CAUSES[issue.code];
  if (code) return { code: isOwn ? "own-address" : code, detail: issue.summary };
  return (
    ofTarget ??
    missingPod(graph, call) ??
    publishedPort(call) ??
    missingService(graph, attempt) ??
    loggedBreak(signal)
  );
}

function loggedBreak(signal: LogSignal | undefined): Break | undefined {
  return (
    signal && {
      code: signal.kind === "credentials" ? "refused" : "failing",
      detail: `Its log says “${clip(signal.text, 200)}”.`,
    }
  );
}

/** A headless Service gives each of its Pods a name under its own. */
function missingPod(graph: Graph, { host, target }: Call): Break | undefined {
  const [first = "", second] = host.split(".");
  if (!target?.service?.isHeadless || second !== target.name || !/^[a-z].*-\d+$/.test(first)) return undefined;
  const pods = graph.podsBehind(target.service);
  const isThere = pods.some(({ name, containers }) => name === first || containers[0]?.settings.hostname === first);
  const isComplete = target.workloads.every((workload) => workload.controllers[0]?.current === workload.pods.length);
  return isThere || !isComplete
    ? undefined
    : { code: "no-such-name", detail: `No Pod behind the Service ${second} is called ${first}.` };
}

function publishedPort({ port, target }: Call): Break | undefined {
  const ports = target && !target.service ? (target.workloads[0]?.containers[0]?.ports ?? []) : [];
  const inner = ports.find((each) => publishedAt(each).some((binding) => binding.port === String(port)));
  if (!inner || ports.some((each) => each.port === port)) return undefined;
  return {
    code: "wrong-port",
    detail: `${port} is the host's side of a published port. On the network, ${target?.name} has ${inner.port}.`,
  };
}

function missingService(graph: Graph, { workload, container, call, isFailing }: Attempt): Break | undefined {
  const [, namespace = workload.reference.namespace, ...rest] = call.host.replace(CLUSTER_SUFFIX, "").split(".");
  // A search domain or a host alias may answer a bare name, so with a caller that is well it proves nothing.
  const isAbsent =
    (isFailing || CLUSTER_SUFFIX.test(call.host)) &&
    !call.target &&
    !isLoopback(call.host) &&
    !call.host.includes(":") &&
    rest.length === 0 &&
    graph.podOf(container) &&
    graph.lists({ kind: "Service", namespace });
  return isAbsent
    ? { code: "no-such-name", detail: `No Service of the namespace ${namespace} has this name.` }
    : undefined;
}

const faultsOfServices = memoised((graph: Graph) => memoised((service: Service) => serviceFault(graph, service)));

/** What is wrong at the other end, whoever calls it. */
export function targetBreak(graph: Graph, { name, service, workloads }: Callee, call?: Call): Break | undefined {
  const issue = service && faultsOfServices(graph)(service);
  const code = issue && OF_CAUSES[issue.code];
  if (code && (!issue.ports || !call?.port || issue.ports.includes(call.port))) return { code, detail: issue.summary };
  const isServed = service?.servesUnready && graph.podsBehind(service).some(({ phase }) => phase === "Running");
  if (isServed || !areDown(workloads)) return undefined;
  const hasDoneItsJob = workloads.every(({ containers }) =>
    containers.every(({ state }) => state.status === "exited" && state.exitCode === 0),
  );
  if (call?.isOrdering && hasDoneItsJob) return undefined;
  if (!service) return { code: "down", detail: `${name} is not up.` };
  return workloads.some(({ pods }) => pods.length > 0)
    ? { code: "down", detail: `No Pod behind the Service ${name} is ready.` }
    : { code: "no-endpoints", detail: `The Service ${name} has no Pods to send to.` };
}

const areDown = memoised((workloads: Workload[]) => workloads.length > 0 && workloads.every(isDown));

/** An engine routes to an unhealthy container all the same. */
const isDown = memoised((workload: Workload): boolean =>
  workload.reference.kind === "container"
    ? workload.containers.every(({ state }) => state.status !== null && state.status !== "running")
    : readinessOfWorkload(workload)?.count === 0,
);
