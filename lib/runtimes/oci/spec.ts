import * as z from "zod";
import type { Container, Mount } from "@/lib/model/container";
import type { Settings } from "@/lib/model/settings";
import type { Ref } from "@/lib/model/source";
import { isObject, type Json } from "@/lib/util/json";
import { bytesOf, flag, integer, list, numberOf, object, pairsOf, text, textMap, texts } from "../common/fields";
import { capabilityNames, commandOf, cpusOf, envOf, labelsOf, ulimitOf } from "../common/values";

export const ociSpecSchema = z.object({
  ociVersion: text,
  hostname: text,
  annotations: textMap,
  root: object({ readonly: flag }),
  process: object({
    args: texts,
    env: texts,
    cwd: text,
    terminal: flag,
    user: object({ uid: integer, gid: integer, username: text }),
    // Before the specification's 1.0 this was one list.
    capabilities: z.union([z.array(z.string()), z.object({ bounding: texts })]).nullish(),
    rlimits: list(z.object({ type: z.string(), soft: integer, hard: integer })),
    noNewPrivileges: flag,
    apparmorProfile: text,
  }),
  mounts: list(z.object({ destination: text, type: text, source: text, options: texts })),
  linux: object({
    namespaces: list(z.object({ type: text, path: text })),
    sysctl: textMap,
    seccomp: z.unknown().optional(),
    devices: list(z.object({ path: z.string() })),
    resources: object({
      memory: object({ limit: integer, swap: integer, reservation: integer }),
      cpu: object({ quota: integer, period: integer, shares: integer, cpus: text }),
      pids: object({ limit: integer }),
    }),
  }),
});
type OciSpec = z.infer<typeof ociSpecSchema>;

export const OCI_MODELLED = String.raw`hostname|annotations|mounts|root\.readonly|process\.(args|env|cwd|terminal|user\.(uid|gid|username)|capabilities|rlimits|noNewPrivileges|apparmorProfile)|linux\.(namespaces|sysctl|resources\.(memory\.(limit|swap|reservation)|cpu\.(quota|period|shares|cpus)|pids))`;
export const OCI_VOLATILE = String.raw`root\.path|hooks|linux\.(cgroupsPath|mountLabel)|process\.selinuxLabel`;

const STOCK_DESTINATION = /^\/(proc|sys|sys\/fs\/cgroup|dev|dev\/(pts|mqueue|shm))$/;

const PATHS = {
  hostname: "hostname",
  user: "process/user",
  workingDir: "process/cwd",
  tty: "process/terminal",
  ulimits: "process/rlimits",
  capabilities: "process/capabilities",
  noNewPrivileges: "process/noNewPrivileges",
  appArmor: "process/apparmorProfile",
  readOnlyRoot: "root/readonly",
  memory: "linux/resources/memory/limit",
  memorySwap: "linux/resources/memory/swap",
  cpus: "linux/resources/cpu/quota",
  cpuShares: "linux/resources/cpu/shares",
  pidsLimit: "linux/resources/pids/limit",
  sysctls: "linux/sysctl",
  devices: "linux/devices",
  networkMode: "linux/namespaces",
  pidMode: "linux/namespaces",
  ipcMode: "linux/namespaces",
  utsMode: "linux/namespaces",
} satisfies Partial<Record<keyof Settings, string>>;

export function isOciSpec(value: Json | undefined): boolean {
  return isObject(value) && "ociVersion" in value && (isObject(value.process) || isObject(value.root));
}

/** Fills in what an OCI runtime specification at `at` records. ctr and crictl embed one. */
export function applyOciSpec(container: Container, spec: OciSpec, at: Ref): void {
  const { process } = spec;
  const isCut = container.source.cutAt !== undefined;
  if (process?.args) container.command = commandOf(process.args, `${at}/process/args`);
  if (process?.env) container.env = envOf(process.env, `${at}/process/env`);
  if (spec.mounts || !isCut) container.mounts = mountsOf(spec, at);
  container.labels = [...(container.labels ?? []), ...labelsOf(spec.annotations, `${at}/annotations`, true)];
  if (isCut) container.incomplete = { command: "cut", env: "cut", mounts: "cut", labels: "cut" };

  // The specification leaves out whatever is unset, so a missing key means something only in a whole document.
  const unset = <Value>(value: Value): Value | undefined => (isCut ? undefined : value);
  const settings: Settings = {
    hostname: spec.hostname ?? undefined,
    readOnlyRoot: spec.root?.readonly ?? unset(false),
  };
  if (process) {
    const { user, capabilities } = process;
    const bounding = Array.isArray(capabilities) ? capabilities : capabilities?.bounding;
    settings.user = user ? user.username || `${user.uid ?? 0}:${user.gid ?? 0}` : undefined;
    settings.workingDir = process.cwd ?? undefined;
    settings.tty = process.terminal ?? unset(false);
    settings.capabilities = capabilities ? capabilityNames(bounding ?? []) : undefined;
    settings.ulimits = process.rlimits?.map(({ type, soft, hard }) => ulimitOf(type, soft, hard)) ?? unset([]);
    settings.noNewPrivileges = process.noNewPrivileges ?? unset(false);
    settings.appArmor = process.apparmorProfile ?? unset("");
  }
  if (spec.linux && !isCut) Object.assign(settings, linuxSettings(spec.linux));
  container.settings = settings;
  container.at = {
    ...container.at,
    ...Object.fromEntries(Object.entries(PATHS).map(([name, path]) => [name, `${at}/${path}`])),
  };
  container.at.seccomp = spec.linux?.seccomp ? `${at}/linux/seccomp` : `${at}/linux`;
}

function linuxSettings({ resources, namespaces, sysctl, seccomp, devices }: NonNullable<OciSpec["linux"]>): Settings {
  const modeOf = (type: string): string | undefined => {
    const namespace = namespaces?.find((candidate) => candidate.type === type);
    return !namespaces ? undefined : !namespace ? "host" : namespace.path ? "joined" : "private";
  };
  const memory = bytesOf(resources?.memory?.limit) ?? 0;
  return {
    memory: memory > 0 ? memory : 0,
    memorySwap: bytesOf(resources?.memory?.swap),
    memoryReservation: bytesOf(resources?.memory?.reservation) ?? 0,
    cpus: cpusOf(numberOf(resources?.cpu?.quota), numberOf(resources?.cpu?.period)),
    cpuShares: numberOf(resources?.cpu?.shares) ?? 0,
    cpuset: resources?.cpu?.cpus ?? "",
    pidsLimit: Math.max(numberOf(resources?.pids?.limit) ?? 0, 0),
    sysctls: pairsOf(sysctl),
    seccomp: seccomp ? "profile set" : "unconfined",
    devices: devices?.map(({ path }) => path) ?? [],
    networkMode: modeOf("network"),
    pidMode: modeOf("pid"),
    ipcMode: modeOf("ipc"),
    utsMode: modeOf("uts"),
  };
}

function mountsOf({ mounts }: OciSpec, at: Ref): Mount[] {
  return (mounts ?? []).flatMap(({ destination, type, source, options: given }, i) => {
    const options = given ?? [];
    const isBind = type === "bind" || options.includes("bind") || options.includes("rbind");
    const isStock = STOCK_DESTINATION.test(destination ?? "") && (!isBind || source?.endsWith("/shm"));
    if (!destination || isStock) return [];
    return {
      destination,
      source: isBind ? (source ?? null) : null,
      type: isBind ? "bind" : (type ?? null),
      name: null,
      readOnly: options.findLast((option) => option === "ro" || option === "rw") === "ro",
      propagation: options.find((option) => /^r?(private|shared|slave)$/.test(option)) ?? null,
      options: options.filter((option) => !/^(r[ow]|r?(bind|private|shared|slave))$/.test(option)),
      at: `${at}/mounts/${i}`,
    };
  });
}
