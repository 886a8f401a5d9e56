import { hasReference, withExpandedVariables } from "@/lib/graph/expansion";
import { injectorOf } from "@/lib/graph/mounts";
import { injectedServices } from "@/lib/graph/services/injected";
import { hasGeneratedHostname } from "@/lib/compare/setting-facts";
import {
  isAnonymousVolume,
  isEveryInterface,
  type Container,
  type EnvVar,
  type Label,
  type Mount,
  type Network,
} from "@/lib/model/container";
import { SETTINGS, type Settings } from "@/lib/model/settings";
import { GENERATED_LABEL } from "@/lib/runtimes/common/workload";
import { formatFor } from "@/lib/runtimes/registry";
import { unique } from "@/lib/util/group";
import { listOf } from "@/lib/util/text";

const EXPECTED = ["user", "restartPolicy", "memory", "cpus", "privileged", "capAdd", "networkMode"] as const;

/** These belong to the owner of a network. On a container that joins it, the engine refuses or ignores them. */
const OWNERS_SETTINGS: Settings = {
  publishAll: false,
  macAddress: "",
  dns: [],
  dnsSearch: [],
  dnsOptions: [],
  extraHosts: [],
  links: [],
};

/** What it takes to make a container again: what its author chose, without what the engine generated. */
export interface Recipe {
  name: string | null;
  image: string;
  /** Null where the image's own is to be used, and empty where it must not be. */
  entrypoint: string[] | null;
  command: string[];
  env: EnvVar[];
  labels: Label[];
  mounts: (Mount & { type: "bind" | "volume" | "tmpfs" })[];
  published: string[];
  exposed: string[];
  /** `host`, `none` or `container:…`; else the container joins `networks`. */
  networkMode: string | null;
  networks: Network[];
  /** Only those that differ from the engine's defaults. */
  settings: Settings;
  /** What cannot be expressed, or is not recorded. */
  notes: string[];
}

export function recipeOf(declared: Container): Recipe {
  const { traits } = declared;
  const container = traits.isDeclaration ? withExpandedVariables(declared) : declared;
  const { command, workload, settings } = container;
  const notes: string[] = [];
  const isPod = workload?.kind === "pod";
  const mode = settings.networkMode ?? "";
  const networkMode = /^(host|none)$/.test(mode) || (mode.startsWith("container:") && !isPod) ? mode : null;
  const named = container.networks?.filter(({ name }) => !/^(bridge|podman|host|none|pod)$/.test(name)) ?? [];
  const isJoined = networkMode?.startsWith("container:") === true;
  const split = command?.partial ? 0 : (command?.entrypointLength ?? 1);
  // Docker records a cleared entrypoint as it does an image without one, and clearing is right for both.
  const hasEntrypoint = command && !command.partial && (split > 0 || !traits.isDeclaration);
  // A joined network's ports are its owner's, and the engine refuses them here.
  const ports = isJoined ? [] : (container.ports ?? []);
  const bindingsOf = ({ requested, live }: (typeof ports)[number]) => requested ?? live ?? [];

  const recipe: Recipe = {
    name: isPod ? workload.name : container.name,
    image: container.image ?? "IMAGE",
    entrypoint: hasEntrypoint ? command.argv.slice(0, split) : null,
    command: command?.argv.slice(split) ?? [],
    env: chosenEnv(container, notes),
    labels: container.labels?.filter(({ name, annotation }) => !annotation && !GENERATED_LABEL.test(name)) ?? [],
    mounts: chosenMounts(container, notes),
    published: unique(
      ports.flatMap((port) =>
        bindingsOf(port).map(({ ip, port: hostPort }) => {
          const address = isEveryInterface(ip) ? "" : ip.includes(":") ? `[${ip}]:` : `${ip}:`;
          return `${address}${hostPort || address ? `${hostPort}:` : ""}${port.port}${port.protocol === "tcp" ? "" : `/${port.protocol}`}`;
        }),
      ),
    ),
    exposed: ports
      .filter((port) => bindingsOf(port).length === 0)
      .map(({ port, protocol }) => (protocol === "tcp" ? String(port) : `${port}/${protocol}`)),
    networkMode,
    networks: networkMode ? [] : named.toSorted((a, b) => Number(b.name === mode) - Number(a.name === mode)),
    settings: Object.assign(chosenSettings(container), isJoined && OWNERS_SETTINGS),
    notes,
  };

  const missing = [
    ...(container.image ? [] : ["the image"]),
    ...(command || traits.isDeclaration ? [] : ["the command"]),
    ...(["env", "mounts", "ports"] as const)
      .filter((list) => !container[list] || container.incomplete[list] === "cut")
      .map((list) => `${container[list] ? "some " : ""}${list}`),
    ...EXPECTED.filter((name) => settings[name] === undefined).map((name) => SETTINGS[name].label.toLowerCase()),
  ];
  if (missing.length > 0) notes.push(`Not recorded in the dump: ${listOf(missing, 20)}.`);
  if (isPod) notes.push("The Pod's network, probes, resource requests and service account have no counterpart here.");
  if (
    traits.isDeclaration &&
    container.command?.argv.concat(recipe.env.map(({ value }) => value ?? "")).some(hasReference)
  )
    notes.push("A $(NAME) whose value the dump lacks is left as it is. The kubelet may have filled it in.");
  if (isJoined) notes.push("It joins another container's network. That container must exist.");
  if (settings.seccomp?.startsWith("custom"))
    notes.push("Its custom seccomp profile needs a file: add --security-opt seccomp=FILE.");
  const unread = formatFor(container).leaves.unread?.(container) ?? [];
  if (unread.length > 0) notes.push(`Not expressed: ${listOf(unread, 20)}.`);
  return recipe;
}

function chosenEnv(container: Container, notes: string[]): EnvVar[] {
  const { env, envFrom, traits, settings } = container;
  const injected = new Set(injectedServices(env ?? []).flatMap(({ variables }) => variables));
  const referred = env?.filter(({ from }) => from) ?? [];
  if (referred.length + envFrom.length > 0) {
    notes.push(
      `Values that the dump only refers to: ${listOf([...referred.map(({ name, from }) => `${name} (${from})`), ...envFrom.map(({ from }) => `all of ${from}`)], 20)}.`,
    );
  }
  const isGenerated = ({ name, value }: EnvVar): boolean =>
    injected.has(name) ||
    (name === "HOSTNAME" && (value === settings.hostname || hasGeneratedHostname(container))) ||
    traits.ownVariables?.includes(name) === true;
  return [...new Map(env?.map((variable) => [variable.name, variable])).values()].filter(
    (variable) => variable.name !== "" && !isGenerated(variable),
  );
}

function chosenMounts(container: Container, notes: string[]): Recipe["mounts"] {
  return (container.mounts ?? [])
    .toSorted((a, b) => a.destination.localeCompare(b.destination))
    .flatMap((mount): Recipe["mounts"] => {
      const { type, source, destination } = mount;
      if (injectorOf(mount, container)) return [];
      if (type === "tmpfs") return [{ ...mount, type }];
      if (type === "volume") return [{ ...mount, type, source: isAnonymousVolume(mount) ? null : mount.name }];
      if (type === "emptyDir") return [{ ...mount, type: "volume", source: null, options: [] }];
      if (source && (type === "bind" || type === "npipe" || type === null))
        return [
          {
            ...mount,
            type: "bind",
            options: mount.options.filter((option) => /^(z|Z|U|O|cached|delegated)$/.test(option)),
          },
        ];
      if (source && type === "hostPath")
        return [
          {
            ...mount,
            type: "bind",
            source: [source, ...mount.options.map((option) => option.replace("subPath=", ""))].join("/"),
            options: [],
          },
        ];
      notes.push(
        `The mount at ${destination} (${type ?? "unknown type"}${source ? ` ${source}` : ""}) has no counterpart here.`,
      );
      return [];
    });
}

function chosenSettings(container: Container): Settings {
  const { settings, traits, workload } = container;
  const isPod = workload?.kind === "pod";
  const unless = <Value>(value: Value, isDefault: boolean): Value | undefined => (isDefault ? undefined : value);
  const namespace = (mode: string | undefined): string | undefined =>
    mode === "host" || (mode?.startsWith("container:") && !isPod) ? mode : undefined;
  const {
    memory = 0,
    memorySwap = 0,
    logDriver,
    appArmor = "",
    seccomp,
    healthInterval,
    healthTimeout,
    healthRetries,
  } = settings;
  const restartPolicy = restartPolicyOf(container);
  const ipcMode =
    !isPod && /^(shareable|none)$/.test(settings.ipcMode ?? "") ? settings.ipcMode : namespace(settings.ipcMode);
  const hasOwnShm = ipcMode === undefined || ipcMode === "shareable";
  return {
    ...settings,
    hostname: unless(settings.hostname, hasGeneratedHostname(container) || isPod),
    workingDir: unless(settings.workingDir, settings.workingDir === "/"),
    restartPolicy: unless(restartPolicy, restartPolicy === "no"),
    stopSignal: unless(settings.stopSignal, settings.stopSignal === "SIGTERM"),
    stopTimeout: unless(settings.stopTimeout, settings.stopTimeout === 10),
    logDriver: unless(logDriver, logDriver === "json-file" || logDriver === traits.defaults?.logDrivers?.[0]),
    memorySwap: unless(memorySwap, !memory || Number(memorySwap) === 2 * Number(memory)),
    shmSize: unless(
      settings.shmSize,
      !hasOwnShm || settings.shmSize === 64 * 1024 * 1024 || settings.shmSize === 65_536_000,
    ),
    capDrop: !settings.capAdd && settings.capabilities ? ["ALL"] : settings.capDrop,
    capAdd: settings.capAdd ?? settings.capabilities,
    devices: unless(settings.devices, traits.listsDefaults === true),
    pidMode: namespace(settings.pidMode),
    ipcMode,
    utsMode: namespace(settings.utsMode),
    usernsMode: unless(settings.usernsMode, settings.usernsMode === "private"),
    healthInterval: unless(healthInterval, healthInterval === 30_000),
    healthTimeout: unless(healthTimeout, healthTimeout === 30_000),
    healthRetries: unless(healthRetries, healthRetries === 3),
    securityOptions: [
      ...(settings.noNewPrivileges ? ["no-new-privileges"] : []),
      ...(seccomp === "unconfined" ? ["seccomp=unconfined"] : []),
      ...(appArmor === "" || /default|^cri-containerd|^Localhost$/i.test(appArmor) || settings.privileged
        ? []
        : [`apparmor=${appArmor}`]),
      ...(settings.securityOptions ?? []).filter((option) => !(settings.privileged && option === "label=disable")),
    ],
  };
}

/** Whatever its Pod's policy, an init container that has succeeded is not run again, and an ephemeral one never is. */
function restartPolicyOf({ workload, settings: { restartPolicy } }: Container): string | undefined {
  if (workload?.role === "ephemeral") return "no";
  return workload?.role === "init" && restartPolicy === "always" ? "on-failure" : restartPolicy;
}
