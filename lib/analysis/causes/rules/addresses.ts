import { displayName, isAlive, type Container } from "@/lib/model/container";
import type { Service } from "@/lib/model/resource";
import { shellArgument } from "@/lib/runtimes/common/steps";
import { listOf } from "@/lib/util/text";
import { isLoopback } from "../../container/services/service";
import { quoted } from "../../container/verdict/judgement";
import type { Complaint } from "../../logs/complaints";
import { CLUSTER_SUFFIX, type Call, type Calls, type Target } from "../calls";
import { meantBy, portsOf } from "../directory";
import { cite, type Fault, type Patient } from "../fault";
import type { Scene } from "../scene";
import { fullQuotaFault, SERVICE_QUOTAS } from "./admission";

// Faults in how a container reaches something that is itself well.

export interface Attempt extends Patient {
  call: Call;
  /** What its log says of the call. Without one, a fault is an inference. */
  complaint?: Complaint;
  isIll: boolean;
}

const through = ({ setting }: Call): string => (setting ? ` (${setting})` : "");

export function addressFault(scene: Scene, attempt: Attempt): Fault | undefined {
  const { call, complaint } = attempt;
  if (call.isOrdering && !complaint) return undefined;
  if (isLoopback(call.host)) return loopback(scene, attempt);
  if (!call.target) return unknownHost(scene, attempt);
  return (
    separateNetworks(attempt, call.target) ??
    (complaint?.kind === "unknown-host" ? dnsFault(scene, attempt) : closedPort(attempt, call.target))
  );
}

function baseOf({ unit, container, call, complaint }: Attempt): Pick<Fault, "subject" | "evidence" | "isProven"> {
  return {
    subject: unit.reference,
    isProven: complaint !== undefined,
    evidence: [...cite(container, complaint?.at), ...call.evidence],
  };
}

function loopback(scene: Scene, attempt: Attempt): Fault | undefined {
  const { unit, container, call, complaint, name } = attempt;
  const own = scene.podOf(container)?.containers ?? [container];
  if (/^(host|container:)/.test(container.settings.networkMode ?? "")) return undefined;
  const isRefused = complaint !== undefined;
  const meant = meantBy(scene, unit, call, isRefused);
  const isOwnPort = own.some(({ ports }) => ports?.some(({ port }) => port === call.port));
  // A sidecar may listen there without saying so.
  if (isRefused ? isOwnPort && !meant : !meant || isOwnPort || own.length > 1) return undefined;
  return {
    ...baseOf(attempt),
    code: "address-wrong-host",
    isProven: isRefused && meant !== undefined,
    summary: `${name} ${isRefused ? "cannot connect to" : "is set to call"} ${call.host}${call.port ? `:${call.port}` : ""}${through(call)}. Inside a ${scene.podOf(container) ? "Pod" : "container"}, that address is its own.`,
    fix: `Point ${call.setting ?? "it"} at ${meant?.name ?? "the name of what it should reach"}.`,
  };
}

function unknownHost(scene: Scene, attempt: Attempt): Fault | undefined {
  const { unit, container, call, complaint, name } = attempt;
  const isPod = scene.podOf(container) !== undefined;
  const [label = "", second, ...rest] = call.host.replace(CLUSTER_SUFFIX, "").split(".");
  const namespace = second ?? unit.reference.namespace;
  const isUnresolved = complaint?.kind === "unknown-host";
  // A resolver that does not answer says nothing about the name.
  const isUnanswered = /lookup .{0,300}(timeout|refused)/.test(complaint?.text ?? "");
  if (isUnresolved && (isUnanswered || hasOwnDns(scene, container))) return dnsFault(scene, attempt);
  const isAbsent = isPod
    ? rest.length === 0 && scene.lists({ kind: "Service", namespace })
    : !second && scene.units.length > 1 && !scene.isIncomplete;
  if (!isUnresolved && (!isAbsent || (!isPod && !attempt.isIll))) return undefined;

  const base = baseOf(attempt);
  const unserved =
    isPod && isAbsent
      ? (scene.find("Deployment", namespace, label) ?? scene.find("StatefulSet", namespace, label))
      : undefined;
  if (unserved)
    return (
      fullQuotaFault(
        scene,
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
  const meant = isOutside ? undefined : meantBy(scene, unit, call, isUnresolved);
  if (!meant && !isUnresolved) return undefined;
  const elsewhere =
    isPod && !isOutside && !meant ? scene.all("Service").find((service) => service.name === label) : undefined;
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

function hasOwnDns(scene: Scene, container: Container): boolean {
  const dns = scene.podOf(container)?.spec().dns;
  return dns?.policy === "None" || dns?.policy === "Default";
}

function dnsFault(scene: Scene, attempt: Attempt): Fault {
  const { container, call, name } = attempt;
  const spec = scene.podOf(container)?.spec();
  const servers = spec?.dns?.servers ?? container.settings.dns ?? [];
  const isOnHost = spec?.dns?.policy === "ClusterFirst" && container.settings.networkMode === "host";
  const isOwn = hasOwnDns(scene, container) || isOnHost;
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

function separateNetworks(attempt: Attempt, { service, units }: Target): Fault | undefined {
  const { unit, container, call, name, isIll } = attempt;
  const other = units.flatMap(({ containers }) => containers).find(({ state }) => isAlive(state));
  if (
    service ||
    unit.pods.length > 0 ||
    !other ||
    units.includes(unit) ||
    !isIll ||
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
    summary: `${name} calls ${call.host}${through(call)}, but ${isOnDefault ? "they share only the default bridge, on which names do not resolve" : `it is on ${listOf(ours)} and ${units[0]?.name} is on ${listOf(theirs)}`}.`,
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

function closedPort(attempt: Attempt, target: Target): Fault | undefined {
  const { complaint, name } = attempt;
  const call = { ...attempt.call, setting: attempt.call.portSetting ?? attempt.call.setting };
  const ports = portsOf(target);
  const { service } = target;
  // Only a Service's own address is known to have no other ports.
  const isExact = service !== undefined && !service.isHeadless && !service.externalName;
  if (!call.port || ports.length === 0 || ports.includes(call.port) || (!isExact && complaint?.kind !== "refused"))
    return undefined;
  if (!complaint && call.isInFile) return undefined;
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
  scene: Scene,
  calls: Calls,
  { unit, container, name }: Patient,
  complaint: Complaint,
): Fault | undefined {
  const services = scene.servicesIn(unit.reference.namespace);
  if (services.length === 0 || !scene.lists({ kind: "Service", namespace: unit.reference.namespace })) return undefined;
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
    scene.unitsBehind(service).every((other) => other === unit || other.containers.some(({ state }) => state.ready));
  if (!stray && !services.every(isServed)) return undefined;
  const secrets = container.envFrom.filter(({ kind }) => kind === "Secret").map((each) => each.name);
  const lead = stray
    ? `${stray.name} is ${stray.value}, a port that no Service of its namespace has`
    : "the other workloads of its namespace are up, so it probably calls a port that is closed";
  return {
    code: "address-wrong-port",
    isProven: false,
    subject: unit.reference,
    summary: `${name} is refused a connection, and ${lead}. Its log names no address: ${quoted(complaint.text, 160)}.`,
    fix: stray
      ? `Set ${stray.name} to the port of the Service that it should reach.`
      : `Compare the host and port that it is given${secrets.length > 0 ? `, as in the Secret ${listOf(secrets)},` : ""} with the Service that it should reach. If that is outside the namespace, check that it is up.`,
    evidence: cite(container, stray?.at, complaint.at),
  };
}

export function credentialsFault({ unit, container, name }: Patient, complaint: Complaint): Fault {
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
    subject: unit.reference,
    summary: `The credentials of ${name} are refused. Its log says ${quoted(complaint.text, 200)}.`,
    fix: `Give it the user and password that the server expects${places.length > 0 ? `. It has credentials in ${listOf(places)}` : ""}.`,
    evidence: cite(container, complaint.at, ...variables.map(({ at }) => at)),
  };
}
