import type { Container, Ref } from "@/lib/model/container";
import type { Settings } from "@/lib/model/settings";
import { capabilityNames } from "../common";
import { numberOf, type TextMap } from "../fields";
import type { Pod, PodContainer } from "./schema";

const RESTART_POLICIES = new Map<unknown, string>([
  ["Always", "always"],
  ["OnFailure", "on-failure"],
  ["Never", "no"],
]);

const SCALES: Record<string, number> = {
  m: 1e-3,
  k: 1e3,
  M: 1e6,
  G: 1e9,
  T: 1e12,
  Ki: 2 ** 10,
  Mi: 2 ** 20,
  Gi: 2 ** 30,
  Ti: 2 ** 40,
};

/** `isWhole`: a key that is missing is unset. That is not so in `kubectl describe` or a dump that was cut. */
export function applySettings(
  container: Container,
  { spec: pod }: Pod,
  spec: PodContainer,
  specAt: Ref,
  isWhole: boolean,
): void {
  const set = <Name extends keyof Settings>(
    name: Name,
    value: Settings[Name] | null,
    at: Ref,
    unset?: Settings[Name],
  ): void => {
    container.settings[name] = value ?? (isWhole ? unset : undefined);
    container.at[name] = at;
  };
  const { limits, requests } = spec.resources ?? {};
  const resourceIfUnset = container.source.cutAt === undefined ? 0 : undefined;
  const resource = (values: TextMap, name: string): number | undefined =>
    values?.[name] === undefined ? resourceIfUnset : quantityOf(String(values[name]));
  set("memory", resource(limits, "memory"), `${specAt}/resources/limits/memory`);
  set("cpus", resource(limits, "cpu"), `${specAt}/resources/limits/cpu`);
  set("memoryRequest", resource(requests, "memory"), `${specAt}/resources/requests/memory`);
  set("cpuRequest", resource(requests, "cpu"), `${specAt}/resources/requests/cpu`);

  set("node", pod?.nodeName, "/0/spec/nodeName");
  set("hostname", pod?.hostname, "/0/spec/hostname");
  set("workingDir", spec.workingDir, `${specAt}/workingDir`);
  set("tty", spec.tty, `${specAt}/tty`, false);
  set("stdinOpen", spec.stdin, `${specAt}/stdin`, false);
  set(
    "restartPolicy",
    RESTART_POLICIES.get(spec.restartPolicy ?? pod?.restartPolicy),
    spec.restartPolicy ? `${specAt}/restartPolicy` : "/0/spec/restartPolicy",
    "always",
  );
  set("stopTimeout", numberOf(pod?.terminationGracePeriodSeconds), "/0/spec/terminationGracePeriodSeconds", 30);
  set("networkMode", pod?.hostNetwork ? "host" : null, "/0/spec/hostNetwork", "pod");
  set("pidMode", pod?.hostPID ? "host" : null, "/0/spec/hostPID", "private");
  set("ipcMode", pod?.hostIPC ? "host" : null, "/0/spec/hostIPC", "pod");
  set(
    "extraHosts",
    pod?.hostAliases?.flatMap(({ ip, hostnames }) => (hostnames ?? []).map((name) => `${name}:${ip}`)),
    "/0/spec/hostAliases",
    [],
  );

  const own = spec.securityContext;
  const ownAt = `${specAt}/securityContext`;
  const inherited = <Key extends keyof NonNullable<NonNullable<typeof pod>["securityContext"]>>(key: Key) =>
    [
      own?.[key] ?? pod?.securityContext?.[key],
      `${own?.[key] === undefined ? "/0/spec/securityContext" : ownAt}/${key}`,
    ] as const;
  const [[user, userAt], [group]] = [inherited("runAsUser"), inherited("runAsGroup")];
  const [[seccomp, seccompAt], [appArmor, appArmorAt]] = [inherited("seccompProfile"), inherited("appArmorProfile")];
  set(
    "user",
    numberOf(user) === undefined ? null : [user, group].filter((id) => numberOf(id) !== undefined).join(":"),
    userAt,
  );
  set("seccomp", profileOf(seccomp?.type), seccompAt);
  set("appArmor", profileOf(appArmor?.type), appArmorAt);
  set("privileged", own?.privileged, `${ownAt}/privileged`, false);
  set("readOnlyRoot", own?.readOnlyRootFilesystem, `${ownAt}/readOnlyRootFilesystem`, false);
  set("noNewPrivileges", own?.allowPrivilegeEscalation === false || null, `${ownAt}/allowPrivilegeEscalation`, false);
  set("capAdd", own?.capabilities?.add && capabilityNames(own.capabilities.add), `${ownAt}/capabilities/add`, []);
  set("capDrop", own?.capabilities?.drop && capabilityNames(own.capabilities.drop), `${ownAt}/capabilities/drop`, []);

  for (const name of ["livenessProbe", "readinessProbe", "startupProbe"] as const) {
    set(
      name,
      spec[name] ? describeProbe(spec[name]) : container.source.cutAt === undefined ? "" : null,
      `${specAt}/${name}`,
    );
  }
}

function quantityOf(quantity: string): number | undefined {
  const [, amount, suffix = ""] = /^([\d.]+(?:e\d+)?)([mkMGT]|[KMGT]i)?$/.exec(quantity) ?? [];
  const value = Number(amount) * (SCALES[suffix] ?? 1);
  return Number.isFinite(value) ? Number(value.toFixed(6)) : undefined;
}

function profileOf(type: string | null | undefined): string | undefined {
  return type === "Unconfined" ? "unconfined" : (type ?? undefined);
}

/** In the words of `kubectl describe`, so that the two compare as equal. */
function describeProbe(probe: NonNullable<PodContainer["livenessProbe"]>): string {
  if (probe.described) return probe.described.replace(/ #success=\d+/, "");
  const { exec, httpGet: http, tcpSocket, grpc } = probe;
  const action = exec
    ? `exec [${exec.command?.join(" ") ?? ""}]`
    : http
      ? `http-get ${(http.scheme ?? "http").toLowerCase()}://${http.host ?? ""}:${http.port}${http.path ?? "/"}`
      : tcpSocket
        ? `tcp-socket :${tcpSocket.port}`
        : `grpc <pod>:${grpc?.port}`;
  const {
    initialDelaySeconds: delay,
    timeoutSeconds: timeout,
    periodSeconds: period,
    failureThreshold: failures,
  } = probe;
  return `${action} delay=${delay ?? 0}s timeout=${timeout ?? 1}s period=${period ?? 10}s #failure=${failures ?? 3}`;
}
