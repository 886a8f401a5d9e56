import { displayName, isAlive, type Container } from "@/lib/model/container";
import type { Service } from "@/lib/model/resource";
import { shellArgument } from "@/lib/runtimes/common/steps";
import { listOf } from "@/lib/util/text";
import { isLoopback } from "@/lib/graph/services/service";
import { quoted } from "@/lib/views/verdict/judgement";
import type { LogSignal } from "@/lib/signals/logs";
import { CLUSTER_SUFFIX, type Call, type Calls, type Callee } from "@/lib/graph/calls";
import { meantBy, portsOf } from "@/lib/graph/directory";
import { cite, type Issue, type Target } from "./rule";
import type { Graph } from "@/lib/graph/graph";
import { fullQuotaFault, SERVICE_QUOTAS } from "./admission";

// Faults in how a container reaches something that is itself well.

export interface Attempt extends Target {
  call: Call;
  /** What its log says of the call. Without one, a fault is an inference. */
  signal?: LogSignal;
  isFailing: boolean;
}

const through = ({ setting }: Call): string => (setting ? ` (${setting})` : "");

export function addressFault(graph: Graph, attempt: Attempt): Issue | undefined {
  const { call, signal } = attempt;
  if (call.isOrdering && !signal) return undefined;
  if (isLoopback(call.host)) return loopback(graph, attempt);
  if (!call.target) return unknownHost(graph, attempt);
  return (
    separateNetworks(attempt, call.target) ??
    (signal?.kind === "unknown-host" ? dnsFault(graph, attempt) : closedPort(attempt, call.target))
  );
}

function baseOf({ workload, container, call, signal }: Attempt): Pick<Issue, "subject" | "evidence" | "isProven"> {
  return {
    subject: workload.reference,
    isProven: signal !== undefined,
    evidence: [...cite(container, signal?.at), ...call.evidence],
  };
}

function loopback(graph: Graph, attempt: Attempt): Issue | undefined {
  const { workload, container, call, signal, name } = attempt;
  const own = graph.podOf(container)?.containers ?? [container];
  if (/^(host|container:)/.test(container.settings.networkMode ?? "")) return undefined;
  const isRefused = signal !== undefined;
  const meant = meantBy(graph, workload, call, isRefused);
  const isOwnPort = own.some(({ ports }) => ports?.some(({ port }) => port === call.port));
  // A sidecar may listen there without saying so.
  if (isRefused ? isOwnPort && !meant : !meant || isOwnPort || own.length > 1) return undefined;
  return {
    ...baseOf(attempt),
    code: "address-wrong-host",
    isProven: isRefused && meant !== undefined,
    summary: `${name} ${isRefused ? "cannot connect to" : "is set to call"} ${call.host}${call.port ? `:${call.port}` : ""}${through(call)}. Inside a ${graph.podOf(container) ? "Pod" : "container"}, that address is its own.`,
    fix: `Point ${call.setting ?? "it"} at ${meant?.name ?? "the name of what it should reach"}.`,
  };
}

function unknownHost(graph: Graph, attempt: Attempt): Issue | undefined {
  const { workload, container, call, signal, name } = attempt;
  const isPod = graph.podOf(container) !== undefined;
  const [label = "", second, ...rest] = call.host.replace(CLUSTER_SUFFIX, "").split(".");
  const namespace = second ?? workload.reference.namespace;
  const isUnresolved = signal?.kind === "unknown-host";
  // A resolver that does not answer says nothing about the name.
  const isUnanswered = /lookup .{0,300}(timeout|refused)/.test(signal?.text ?? "");
  if (isUnresolved && (isUnanswered || hasOwnDns(graph, container))) return dnsFault(graph, attempt);
  const isAbsent = isPod
    ? rest.length === 0 && graph.lists({ kind: "Service", namespace })
    : !second && graph.workloads.length > 1 && !graph.isIncomplete;
  if (!isUnresolved && (!isAbsent || (!isPod && !attempt.isFailing))) return undefined;

  const base = baseOf(attempt);
  const unserved =
    isPod && isAbsent
      ? (graph.find("Deployment", namespace, label) ?? graph.find("StatefulSet", namespace, label))
      : undefined;
  if (unserved)
    return (
      fullQuotaFault(
        graph,
        namespace,
        SERVICE_QUOTAS,
        `${name} calls ${label}, whose Service does not exist`,
        base.evidence,
      ) ?? {
        ...base,
        code: "config-missing",
        subject: { kind: "Service", namespace, name: label },
        summary: `${name} calls ${call.host}${through(call)}, and there is no such Service, though there is a ${unserved.kind} of that name.`,
        fix: `Create a Service ${label} that selects its Pods.`,
      }
    );
  const isOutside = second !== undefined && !isAbsent && !CLUSTER_SUFFIX.test(call.host) && rest.length > 0;
  const meant = isOutside ? undefined : meantBy(graph, workload, call, isUnresolved);
  if (!meant && !isUnresolved) return undefined;
  const elsewhere =
    isPod && !isOutside && !meant ? graph.all("Service").find((service) => service.name === label) : undefined;
  const right = meant?.name ?? (elsewhere && `${label}.${elsewhere.namespace}`);
  const absent = isPod
    ? `No Service of ${second ? `the namespace ${second}` : "its namespace"}`
    : "No container in the dump";
  return {
    ...base,
    code: "address-wrong-host",
    isProven: isUnresolved && isAbsent && meant !== undefined,
    summary: `${name} calls ${call.host}${through(call)}${isUnresolved ? ", which does not resolve" : ""}.${isAbsent ? ` ${absent} has that name${meant ? `; the nearest is ${meant.name}` : ""}.` : ""}`,
    fix: right
      ? `Point ${call.setting ?? "it"} at ${right}.`
      : `Correct ${call.setting ?? "the address"}, or start what should have that name. If the name is right, check DNS from inside the container.`,
  };
}

function hasOwnDns(graph: Graph, container: Container): boolean {
  const dns = graph.podOf(container)?.spec().dns;
  return dns?.policy === "None" || dns?.policy === "Default";
}

function dnsFault(graph: Graph, attempt: Attempt): Issue {
  const { container, call, name } = attempt;
  const spec = graph.podOf(container)?.spec();
  const servers = spec?.dns?.servers ?? container.settings.dns ?? [];
  const isOnHost = spec?.dns?.policy === "ClusterFirst" && container.settings.networkMode === "host";
  const isOwn = hasOwnDns(graph, container) || isOnHost;
  const settings = [
    isOwn && `dnsPolicy ${spec?.dns?.policy}${isOnHost ? " on the host's network" : ""}`,
    servers.length > 0 && `the name servers ${listOf(servers)}`,
  ].filter(Boolean);
  const base = baseOf(attempt);
  return {
    ...base,
    code: "dns-failure",
    isProven: call.target !== undefined && settings.length > 0,
    summary: `${name} cannot resolve ${call.host}${call.target ? ", though it exists" : ""}.${settings.length > 0 ? ` It has ${settings.join(" and ")}.` : ""}`,
    fix: isOwn
      ? `Set dnsPolicy to ${isOnHost ? "ClusterFirstWithHostNet" : "ClusterFirst"}.`
      : spec
        ? "Check its dnsPolicy and dnsConfig, then the cluster's DNS Pods and any NetworkPolicy on port 53."
        : "Check its DNS settings and the engine's resolver.",
    evidence: [
      ...base.evidence,
      ...(spec ? cite(spec, spec.at.dns) : []),
      ...(call.target?.service ? cite(call.target.service, call.target.service.at.name) : []),
    ],
  };
}

function separateNetworks(attempt: Attempt, { service, workloads }: Callee): Issue | undefined {
  const { workload, container, call, name, isFailing } = attempt;
  const other = workloads.flatMap(({ containers }) => containers).find(({ state }) => isAlive(state));
  if (
    service ||
    workload.pods.length > 0 ||
    !other ||
    workloads.includes(workload) ||
    !isFailing ||
    /^container:/.test(container.settings.networkMode ?? "")
  )
    return undefined;
  const [ours = [], theirs = []] = [container, other].map(
    ({ networks }) => networks?.map((network) => network.name) ?? [],
  );
  // Docker's default network has no DNS for containers.
  const shared = ours.filter(
    (network) =>
      theirs.includes(network) &&
      (network !== "bridge" || /^[\d.]+$/.test(call.host) || container.settings.links?.length),
  );
  if (ours.length === 0 || theirs.length === 0 || shared.length > 0) return undefined;
  const base = baseOf(attempt);
  const joinable = theirs.find((network) => !/^(bridge|host|none)$/.test(network));
  const isOnDefault = ours.includes("bridge") && theirs.includes("bridge");
  return {
    ...base,
    code: "no-shared-network",
    summary: `${name} calls ${call.host}${through(call)}, but ${isOnDefault ? "they share only the default bridge, on which names do not resolve" : `it is on ${listOf(ours)} and ${workloads[0]?.name} is on ${listOf(theirs)}`}.`,
    fix: joinable
      ? `Put it on that network too: \`${container.traits.tool} network connect ${shellArgument(joinable, "NETWORK")} ${shellArgument(displayName(container), "CONTAINER")}\`, and the same where it is defined.`
      : "Create a network, and put both on it.",
    evidence: [
      ...base.evidence,
      ...cite(container, container.networks?.[0]?.at),
      ...cite(other, other.networks?.[0]?.at),
    ],
  };
}

function closedPort(attempt: Attempt, target: Callee): Issue | undefined {
  const { signal, name } = attempt;
  const call = { ...attempt.call, setting: attempt.call.portSetting ?? attempt.call.setting };
  const ports = portsOf(target);
  const { service } = target;
  // Only a Service's own address is known to have no other ports.
  const isExact = service !== undefined && !service.isHeadless && !service.externalName;
  if (!call.port || ports.length === 0 || ports.includes(call.port) || (!isExact && signal?.kind !== "refused"))
    return undefined;
  if (!signal && call.isInFile) return undefined;
  const base = baseOf(attempt);
  const shown = ports.map(String);
  return {
    ...base,
    code: "address-wrong-port",
    summary: `${name} calls ${call.host} on port ${call.port}${through(call)}, and ${service ? `the Service ${target.name} has` : `${target.name} exposes`} only ${listOf(shown)}.`,
    fix: `Change the port${call.setting ? ` in ${call.setting}` : ""} to ${shown.join(" or ")}.`,
    evidence: [...base.evidence, ...(service ? cite(service, service.at.ports) : [])],
  };
}

/** For a refusal whose line names no address: a port variable that no Service has is the best lead. */
export function unaddressedRefusal(
  graph: Graph,
  calls: Calls,
  { workload, container, name }: Target,
  signal: LogSignal,
): Issue | undefined {
  const services = graph.servicesIn(workload.reference.namespace);
  if (services.length === 0 || !graph.lists({ kind: "Service", namespace: workload.reference.namespace })) return undefined;
  const isOffered = (port: number) => (service: Service) => service.ports.some((each) => each.port === port);
  const stray = calls
    .addressEnvOf(container)
    .find(
      ({ name, value }) =>
        /._PORT$/.test(name) &&
        /^\d+$/.test(value ?? "") &&
        !services.some(isOffered(Number(value))) &&
        !container.ports?.some(({ port }) => port === Number(value)),
    );
  const isServed = (service: Service): boolean =>
    graph.workloadsBehind(service).every((other) => other === workload || other.containers.some(({ state }) => state.ready));
  if (!stray && !services.every(isServed)) return undefined;
  const secrets = container.envFrom.filter(({ kind }) => kind === "Secret").map((each) => each.name);
  const lead = stray
    ? `${stray.name} is ${stray.value}, a port that no Service of its namespace has`
    : "the other workloads of its namespace are up, so it probably calls a port that is closed";
  return {
    code: "address-wrong-port",
    isProven: false,
    subject: workload.reference,
    summary: `${name} is refused a connection, and ${lead}. Its log names no address: ${quoted(signal.text, 160)}.`,
    fix: stray
      ? `Set ${stray.name} to the port of the Service that it should reach.`
      : `Compare the host and port that it is given${secrets.length > 0 ? `, as in the Secret ${listOf(secrets)},` : ""} with the Service that it should reach. If that is outside the namespace, check that it is up.`,
    evidence: cite(container, stray?.at, signal.at),
  };
}

export function credentialsFault({ workload, container, name }: Target, signal: LogSignal): Issue {
  const variables = (container.env ?? []).filter(
    (variable) =>
      /pass(word|wd)?$|_pwd$|_auth$/i.test(variable.name) ||
      /:\/\/[^/@:]*:[^@]+@|password=/i.test(variable.value?.slice(0, 2000) ?? ""),
  );
  const places = variables.map((variable) =>
    variable.from ? `${variable.name} (from ${variable.from})` : variable.name,
  );
  return {
    code: "credentials-refused",
    isProven: true,
    subject: workload.reference,
    summary: `The credentials of ${name} are refused. Its log says ${quoted(signal.text, 200)}.`,
    fix: `Give it the user and password that the server expects${places.length > 0 ? `. It has credentials in ${listOf(places)}` : ""}.`,
    evidence: cite(container, signal.at, ...variables.map(({ at }) => at)),
  };
}
