import { quantityOf } from "@/lib/model/quantity";
import type { Probe, ProbeKind, Settings } from "@/lib/model/settings";
import { numberOf, type TextMap } from "../../common/fields";
import { capabilityNames } from "../../common/values";
import { probeOf } from "./probes";
import type { PodContainer, PodDocument } from "./schema";

const RESTART_POLICIES = new Map<unknown, string>([
  ["Always", "always"],
  ["OnFailure", "on-failure"],
  ["Never", "no"],
]);

export function podSettings({ spec: pod, described }: PodDocument, spec: PodContainer, isCut: boolean): Settings {
  // In a whole Pod a key that is missing is unset. A description shows only resources and probes in full.
  const ifWhole = <Value>(unset: Value): Value | undefined => (isCut || described ? undefined : unset);
  const { limits, requests } = spec.resources ?? {};
  const resource = (values: TextMap, name: string): number | undefined =>
    values?.[name] === undefined ? (isCut ? undefined : 0) : quantityOf(String(values[name]));
  const probe = (kind: ProbeKind): Probe | null | undefined => {
    const declared = spec[`${kind}Probe`];
    return declared ? probeOf(kind, declared, spec) : isCut ? undefined : null;
  };
  const [own, shared] = [spec.securityContext, pod?.securityContext];
  const [user, group] = [
    numberOf(own?.runAsUser ?? shared?.runAsUser),
    numberOf(own?.runAsGroup ?? shared?.runAsGroup),
  ];
  return {
    memory: resource(limits, "memory"),
    cpus: resource(limits, "cpu"),
    memoryRequest: resource(requests, "memory"),
    cpuRequest: resource(requests, "cpu"),
    node: pod?.nodeName ?? undefined,
    hostname: pod?.hostname ?? undefined,
    workingDir: spec.workingDir ?? undefined,
    tty: spec.tty ?? ifWhole(false),
    stdinOpen: spec.stdin ?? ifWhole(false),
    restartPolicy: RESTART_POLICIES.get(spec.restartPolicy ?? pod?.restartPolicy) ?? ifWhole("always"),
    stopTimeout: numberOf(pod?.terminationGracePeriodSeconds) ?? ifWhole(30),
    networkMode: pod?.hostNetwork ? "host" : ifWhole("pod"),
    pidMode: pod?.hostPID ? "host" : ifWhole("private"),
    ipcMode: pod?.hostIPC ? "host" : ifWhole("pod"),
    usernsMode: pod?.hostUsers === false ? "private" : ifWhole(""),
    extraHosts:
      pod?.hostAliases?.flatMap(({ ip, hostnames }) => (hostnames ?? []).map((name) => `${name}:${ip}`)) ?? ifWhole([]),
    user: user === undefined ? undefined : group === undefined ? String(user) : `${user}:${group}`,
    seccomp: profileOf((own?.seccompProfile ?? shared?.seccompProfile)?.type),
    appArmor: profileOf((own?.appArmorProfile ?? shared?.appArmorProfile)?.type),
    privileged: own?.privileged ?? ifWhole(false),
    readOnlyRoot: own?.readOnlyRootFilesystem ?? ifWhole(false),
    noNewPrivileges: own?.allowPrivilegeEscalation === false || ifWhole(false),
    capAdd: own?.capabilities?.add ? capabilityNames(own.capabilities.add) : ifWhole([]),
    capDrop: own?.capabilities?.drop ? capabilityNames(own.capabilities.drop) : ifWhole([]),
    livenessProbe: probe("liveness"),
    readinessProbe: probe("readiness"),
    startupProbe: probe("startup"),
  };
}

function profileOf(type: string | null | undefined): string | undefined {
  return type === "Unconfined" ? "unconfined" : (type ?? undefined);
}
