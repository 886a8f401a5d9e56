import { Document, visit } from "yaml";
import { isShown } from "@/lib/compare/change";
import { compareContainers } from "@/lib/compare/compare";
import { displayName, type Container, type Mount } from "@/lib/model/container";
import { groupBy, unique } from "@/lib/util/group";
import { listOf } from "@/lib/util/units";
import { comments, secretsNote } from "./comments";
import { durationOf, mountOptions, needsLongForm, recipeOf, sizeOf, splitPair, type Recipe } from "./recipe";
import { SecretNames } from "./secrets";

const STARTED = "service_started";

type Entries = Record<string, unknown>;

const withoutEmpty = (entries: Entries): Entries =>
  Object.fromEntries(
    Object.entries(entries).filter(
      ([, value]) => value && (typeof value !== "object" || Object.keys(value).length > 0),
    ),
  );

const mapOf = (pairs: string[] | undefined): Entries => Object.fromEntries((pairs ?? []).map(splitPair));

/** One compose file. Replicas of a compose service become one service again. */
export function composeFile(all: Container[]): string {
  const oneOffs = all.filter(({ workload }) => workload?.role === "one-off");
  const containers = oneOffs.length === all.length ? all : all.filter(({ workload }) => workload?.role !== "one-off");
  const secrets = new SecretNames(containers);
  const projects = unique(containers.map(({ workload }) => (workload?.kind === "compose" ? workload.group : null)));
  const project = projects.length === 1 ? (projects[0] ?? null) : null;
  const groups = [
    ...groupBy(containers, (container) =>
      container.workload?.kind === "compose" ? `${container.workload.group}/${container.workload.name}` : container,
    ).values(),
  ];

  const names = new Map<Container, string>();
  const taken = new Set<string>();
  for (const group of groups) {
    const base = (group[0].workload?.name ?? displayName(group[0])).replace(/[^\w.-]+/g, "-");
    let name = base;
    for (let i = 2; taken.has(name); i++) name = `${base}-${i}`;
    taken.add(name);
    for (const container of group) names.set(container, name);
  }

  const notes =
    containers === all || oneOffs.length === 0
      ? []
      : [`Left out, because \`compose run\` made them: ${listOf(oneOffs.map(displayName))}.`];
  const [networks, volumes] = [new Map<string, Entries>(), new Map<string, Entries>()];
  // What the project made itself is declared under its short name; anything else must exist already.
  const declare = (declared: Map<string, Entries>, name: string, making: Entries = {}): string => {
    const isOwn = project !== null && name.startsWith(`${project}_`);
    const key = (isOwn ? name.slice(project.length + 1) : name).replace(/[^\w.-]+/g, "-");
    declared.set(key, isOwn ? making : Object.keys(making).length > 0 ? { name, ...making } : { name, external: true });
    return key;
  };

  const services = groups.map(([container, ...replicas]) => {
    const name = names.get(container) ?? "";
    const recipe = recipeOf(container);
    const serviceNamed = (reference: string, isService = false): string | undefined =>
      [...names].find(([{ id, name, workload }]) =>
        isService
          ? workload?.name === reference && workload.group === container.workload?.group
          : id === reference || name === reference,
      )?.[1];
    const joined = (mode: string | null | undefined): string | null | undefined => {
      const service = mode?.startsWith("container:") ? serviceNamed(mode.slice("container:".length)) : undefined;
      return service ? `service:${service}` : mode;
    };
    const attached = recipe.networks.map(
      ({ name: network, aliases, staticAddresses }) =>
        [
          declare(networks, network),
          withoutEmpty({
            aliases: aliases.filter((alias) => alias !== name),
            ipv4_address: staticAddresses.find((address) => !address.includes(":")),
            ipv6_address: staticAddresses.find((address) => address.includes(":")),
          }),
        ] as const,
    );
    const isOnlyDefault =
      attached.length === 1 && attached[0]?.[0] === "default" && Object.keys(attached[0][1]).length === 0;
    const conditions = new Map(recipe.settings.dependsOnConditions?.map(splitPair));
    const dependencies = (recipe.settings.dependsOn ?? []).flatMap((service) => {
      const own = serviceNamed(service, true);
      return own ? [[own, { condition: conditions.get(service) ?? STARTED }] as const] : [];
    });
    for (const replica of replicas) {
      const keys = compareContainers(container, replica)
        .filter((row) => isShown(row) && row.section !== "state")
        .map(({ key }) => key);
      if (keys.length > 0)
        recipe.notes.push(
          `This is ${displayName(container)}. ${displayName(replica)} differs from it in ${listOf(keys)}.`,
        );
    }
    notes.push(...recipe.notes.map((note) => `${name}: ${note}`));

    const service = withoutEmpty({
      image: recipe.image,
      container_name: container.workload
        ? undefined
        : /^[a-zA-Z0-9][\w.-]+$/.test(recipe.name ?? "") && name === recipe.name && recipe.name,
      scale: replicas.length > 0 && replicas.length + 1,
      entrypoint: recipe.entrypoint?.length === 0 ? [""] : recipe.entrypoint,
      command: recipe.command,
      depends_on: dependencies.some(([, { condition }]) => condition !== STARTED)
        ? Object.fromEntries(dependencies)
        : dependencies.map(([service]) => service),
      environment: Object.fromEntries(recipe.env.map(({ name, value }) => [name, value])),
      ports: recipe.published,
      expose: recipe.exposed,
      volumes: recipe.mounts
        .filter(({ type }) => type !== "tmpfs")
        .map((mount) =>
          volumeOf(
            mount.type === "volume" && mount.source
              ? { ...mount, source: declare(volumes, mount.source, driverOf(mount)) }
              : mount,
          ),
        ),
      tmpfs: recipe.mounts
        .filter(({ type }) => type === "tmpfs")
        .map((mount) => [mount.destination, mountOptions(mount).join(",")].filter(Boolean).join(":")),
      network_mode: joined(recipe.networkMode),
      networks: isOnlyDefault ? undefined : Object.fromEntries(attached),
      pid: joined(recipe.settings.pidMode),
      ipc: joined(recipe.settings.ipcMode),
      ...settingsOf(recipe),
      labels: Object.fromEntries(recipe.labels.map(({ name, value }) => [name, value])),
    });
    return [name, service] as const;
  });
  if (Object.keys(networks.get("default") ?? {}).length === 0) networks.delete("default");

  const file = withoutEmpty({
    name: project,
    services: Object.fromEntries(services),
    networks: Object.fromEntries(networks),
    volumes: Object.fromEntries(volumes),
  });
  // YAML 1.1 quotes `no` and `22:22`, which older readers would take for false and a number.
  const document = new Document(file, { version: "1.1", aliasDuplicateObjects: false });
  visit(document, {
    Scalar(key, node) {
      if (typeof node.value !== "string") return;
      if (/[\0-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069]/.test(node.value)) node.type = "QUOTE_DOUBLE";
      if (key !== "key")
        node.value = secrets.write(
          node.value,
          (part) => part.replaceAll("$", "$$$$"),
          (name) => `\${${name}}`,
        );
    },
  });
  const yaml = document.toString({ lineWidth: 0, directives: false, doubleQuotedAsJSON: true });
  return [
    ...comments([...secretsNote(secrets), ...notes]),
    yaml.replace(
      /[\x7f-\x9f\u2028-\u202e\u2066-\u2069]/g,
      (c) => `\\u${c.charCodeAt(0).toString(16).padStart(4, "0")}`,
    ),
  ].join("\n");
}

function volumeOf(mount: Recipe["mounts"][number]): string | Entries {
  const { type, source, destination, readOnly } = mount;
  const options = mountOptions(mount).join(",");
  const volume = withoutEmpty({ nocopy: mount.options.includes("nocopy"), subpath: mount.subpath });
  if (needsLongForm(mount)) return withoutEmpty({ type, source, target: destination, read_only: readOnly, volume });
  return [source, destination, options].filter(Boolean).join(":");
}

const driverOf = ({ driver, driverOptions }: Mount): Entries =>
  withoutEmpty({ driver: driver !== "local" && driver, driver_opts: mapOf(driverOptions) });

function blockIoOf(limits: string[]): Entries {
  const entries = [...groupBy(limits.map(splitPair), ([name]) => name)].map(([name, group]) => {
    const perDevice = group.map(([, value]) => ({
      path: value.slice(0, value.lastIndexOf(":")),
      [name === "weight-device" ? "weight" : "rate"]: Number(value.split(":").at(-1)),
    }));
    return name === "weight"
      ? [name, Number(group[0][1])]
      : [`${name === "weight-device" ? "" : "device_"}${name.replace("-", "_")}`, perDevice];
  });
  return Object.fromEntries(entries) as Entries;
}

function settingsOf({ settings: s, notes }: Recipe): Entries {
  const size = (bytes: number | bigint | undefined): string | undefined => (bytes ? sizeOf(bytes) : undefined);
  const duration = (ms: number | undefined): string | undefined => (ms ? durationOf(ms) : undefined);
  const ulimits = (s.ulimits ?? []).map((ulimit) => {
    const [name, soft, hard] = ulimit
      .split(/[=:]/)
      .map((part, i) => (i === 0 ? part : Number.isSafeInteger(Number(part)) ? Number(part) : -1));
    return [name, { soft, hard }];
  });
  const devices = (s.gpus ?? []).map((gpu) => ({
    capabilities: ["gpu", ...(s.gpuCapabilities ?? [])],
    ...(gpu.startsWith("device=") ? { device_ids: gpu.slice(7).split(",") } : { count: Number(gpu) || "all" }),
  }));
  if (s.autoRemove || s.publishAll) notes.push("--rm and --publish-all have no counterpart in compose.");
  return {
    hostname: s.hostname,
    domainname: s.domainname,
    user: s.user,
    group_add: s.groups,
    working_dir: s.workingDir,
    init: s.init,
    tty: s.tty,
    stdin_open: s.stdinOpen,
    restart: s.restartPolicy,
    stop_signal: s.stopSignal,
    stop_grace_period: s.stopTimeout !== undefined && s.stopTimeout >= 0 && `${s.stopTimeout}s`,
    external_links: s.links,
    dns: s.dns,
    dns_search: s.dnsSearch,
    dns_opt: s.dnsOptions,
    extra_hosts: s.extraHosts,
    mem_limit: size(s.memory),
    memswap_limit: s.memorySwap === -1 ? -1 : size(s.memorySwap),
    // Compose refuses the short key beside a reservation of devices.
    mem_reservation: devices.length === 0 && size(s.memoryReservation),
    blkio_config: blockIoOf(s.blockIo ?? []),
    mac_address: s.macAddress,
    cpus: s.cpus,
    cpu_shares: s.cpuShares,
    cpuset: s.cpuset,
    pids_limit: s.pidsLimit,
    shm_size: size(s.shmSize),
    ulimits: Object.fromEntries(ulimits),
    deploy: devices.length > 0 && {
      resources: { reservations: withoutEmpty({ memory: size(s.memoryReservation), devices }) },
    },
    devices: [...(s.devices ?? []), ...(s.cdiDevices ?? [])],
    privileged: s.privileged,
    read_only: s.readOnlyRoot,
    cap_drop: s.capDrop,
    cap_add: s.capAdd,
    security_opt: s.securityOptions,
    sysctls: mapOf(s.sysctls),
    uts: s.utsMode,
    userns_mode: s.usernsMode,
    healthcheck: withoutEmpty({
      test: /^(CMD|CMD-SHELL|NONE)$/.test(s.healthTest?.[0] ?? "") && s.healthTest,
      interval: duration(s.healthInterval),
      timeout: duration(s.healthTimeout),
      start_period: duration(s.healthStartPeriod),
      retries: s.healthRetries,
    }),
    logging: withoutEmpty({ driver: s.logDriver, options: mapOf(s.logOptions) }),
  };
}
