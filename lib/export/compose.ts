import { Document, visit, YAMLSeq } from "yaml";
import { displayName, type Container } from "@/lib/model/container";
import { isCdiName } from "@/lib/model/settings";
import { groupBy, unique } from "@/lib/util/group";
import { INVISIBLE, visible } from "@/lib/util/visible";
import { comments, secretsNote } from "./comments";
import { FreeNames } from "./free-names";
import {
  durationOf,
  gpuFields,
  isPropagation,
  mountOptions,
  needsLongForm,
  pairOf,
  recipeOf,
  sizeOf,
  type Recipe,
} from "./recipe";
import { replicaNotes } from "./replicas";
import { SecretNames } from "./secrets";

type Entries = Record<string, unknown>;

const withoutEmpty = (entries: Entries): Entries =>
  Object.fromEntries(
    Object.entries(entries).filter(
      ([, value]) => value && (typeof value !== "object" || Object.keys(value).length > 0),
    ),
  );

const mapOf = (pairs: string[] = []): Entries => Object.fromEntries(pairs.map(pairOf));

/** The values of the `name=value` entries with this name. */
const valuesOf = (entries: string[], name: string): string[] =>
  entries.map(pairOf).flatMap(([key, value]) => (key === name ? [value] : []));

const STARTED = "service_started";

const isOneOff = ({ workload }: Container): boolean => workload?.role === "one-off";

/** One compose file. Replicas of a compose service become one service again. */
export function composeFile(containers: Container[]): string {
  const secrets = new SecretNames(containers);
  const projects = unique(containers.map(({ workload }) => (workload?.kind === "compose" ? workload.group : null)));
  const project = projects.length === 1 ? (projects[0] ?? null) : null;
  const groups = [
    ...groupBy(containers, (container) =>
      container.workload?.kind === "compose" && !isOneOff(container)
        ? `${container.workload.group}/${container.workload.name}`
        : container,
    ).values(),
  ].sort(([a], [b]) => Number(isOneOff(a)) - Number(isOneOff(b)));

  const names = new Map<Container, string>();
  const [byService, byReference] = [new Map<string, string>(), new Map<string | null, string>()];
  const serviceNames = new FreeNames();
  for (const group of groups) {
    const base = (group[0].workload?.name ?? displayName(group[0])).replace(/[^\w.-]+/g, "-");
    const name = serviceNames.take(isOneOff(group[0]) ? `${base}-run` : base);
    const { workload } = group[0];
    if (workload && !isOneOff(group[0])) byService.set(`${workload.group}/${workload.name}`, name);
    for (const container of group) {
      names.set(container, name);
      byReference.set(container.id, name).set(container.name, name);
    }
  }

  const usedNames = new Set(
    containers.flatMap(({ mounts, networks }) => [...(mounts ?? []), ...(networks ?? [])].map(({ name }) => name)),
  );
  const notes: string[] = [];
  const [networks, volumes] = [new Map<string, Entries>(), new Map<string, Entries>()];
  // What the project made itself is declared under its short name; anything else must exist already,
  // unless the dump has the options to make it with.
  const declare = (declared: Map<string, Entries>, name: string, definition: Entries = {}): string => {
    const isOwn = project !== null && name.startsWith(`${project}_`);
    const short = (isOwn ? name.slice(project.length + 1) : name).replace(/[^\w.-]+/g, "-");
    // What the project made must keep its short name, so it is the other that gives way.
    const key = !isOwn && usedNames.has(`${project}_${short}`) ? `${short}-external` : short;
    if (isOwn) declared.set(key, { ...declared.get(key), ...definition });
    else if (definition.driver_opts || definition.labels) declared.set(key, { name, ...definition });
    else if (!declared.has(key)) declared.set(key, { name, external: true });
    return key;
  };

  const services = groups.map(([container, ...replicas]) => {
    const name = names.get(container) ?? "";
    const recipe = recipeOf(container);
    recipe.notes.push(...replicaNotes(container, replicas));
    if (isOneOff(container))
      recipe.notes.push("It was made by `compose run`, so its profile keeps `up` from starting it.");
    const joined = (mode: string | null | undefined): string | null | undefined => {
      const service = mode?.startsWith("container:") ? byReference.get(mode.slice("container:".length)) : undefined;
      return service ? `service:${service}` : mode;
    };
    const attached = recipe.networks.map(
      ({ name: network, aliases, staticAddresses, staticMac, driverOptions }, i) =>
        [
          declare(networks, network),
          withoutEmpty({
            aliases: aliases.filter((alias) => alias !== name),
            ipv4_address: staticAddresses.find((address) => !address.includes(":")),
            ipv6_address: staticAddresses.find((address) => address.includes(":")),
            mac_address: staticMac ?? (i === 0 && recipe.settings.macAddress),
            driver_opts: mapOf(driverOptions),
          }),
        ] as const,
    );
    // Compose 2.26 ignores a service's own mac_address, and heeds its network's.
    if (attached.length === 0 && !recipe.networkMode && recipe.settings.macAddress)
      attached.push(["default", { mac_address: recipe.settings.macAddress }]);
    const isOnlyDefault =
      attached.length === 1 && attached[0]?.[0] === "default" && Object.keys(attached[0][1]).length === 0;
    const conditions = new Map(recipe.settings.dependsOnConditions?.map(pairOf));
    const dependencies = (recipe.settings.dependsOn ?? []).flatMap((service) => {
      const own = byService.get(`${container.workload?.group}/${service}`);
      return own ? [[own, { condition: conditions.get(service) ?? STARTED }] as const] : [];
    });

    const service = withoutEmpty({
      image: recipe.image,
      container_name: container.workload
        ? undefined
        : /^[a-zA-Z0-9][\w.-]+$/.test(recipe.name ?? "") && name === recipe.name && recipe.name,
      profiles: isOneOff(container) && ["one-off"],
      scale: replicas.length > 0 && replicas.length + 1,
      entrypoint: recipe.entrypoint?.length === 0 ? new YAMLSeq() : recipe.entrypoint,
      command: recipe.command,
      depends_on: dependencies.some(([, { condition }]) => condition !== STARTED)
        ? Object.fromEntries(dependencies)
        : dependencies.map(([service]) => service),
      environment: Object.fromEntries(recipe.env.map(({ name, value }) => [name, value])),
      ports: recipe.published,
      expose: recipe.exposed,
      volumes: recipe.mounts
        .filter(({ type }) => type !== "tmpfs")
        .map((mount) => {
          if (mount.type !== "volume") return volumeOf(mount);
          const definition = volumeDefinition(mount);
          if (mount.source) return volumeOf({ ...mount, source: declare(volumes, mount.source, definition) });
          if (Object.keys(definition).length > 0)
            recipe.notes.push(
              `The anonymous volume at ${mount.destination} needs a name to keep its driver's options and its labels.`,
            );
          return volumeOf(mount);
        }),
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
    notes.push(...recipe.notes.map((note) => `${name}: ${note}`));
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
      if (visible(node.value) !== node.value) node.type = "QUOTE_DOUBLE";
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
    yaml.replace(INVISIBLE, (c) => `\\u${c.charCodeAt(0).toString(16).padStart(4, "0")}`),
  ].join("\n");
}

function volumeOf(mount: Recipe["mounts"][number]): string | Entries {
  const { type, source, destination, readOnly } = mount;
  const options = mountOptions(mount);
  if (!needsLongForm(mount)) return [source, destination, options.join(",")].filter(Boolean).join(":");
  return withoutEmpty({
    type,
    source,
    target: destination,
    read_only: readOnly,
    bind:
      type === "bind" &&
      withoutEmpty({
        propagation: options.find(isPropagation),
        selinux: options.find((option) => /^z$/i.test(option)),
      }),
    volume: withoutEmpty({ nocopy: options.includes("nocopy"), subpath: valuesOf(options, "volume-subpath")[0] }),
  });
}

function volumeDefinition({ options }: Recipe["mounts"][number]): Entries {
  return withoutEmpty({
    driver: valuesOf(options, "volume-driver")[0],
    driver_opts: mapOf(valuesOf(options, "volume-opt")),
    labels: mapOf(valuesOf(options, "volume-label")),
  });
}

function gpuOf(gpu: string): Entries {
  const fields = gpuFields(gpu);
  const listed = (name: string): string[] => valuesOf(fields, name)[0]?.split(",") ?? [];
  return withoutEmpty({
    driver: valuesOf(fields, "driver")[0],
    capabilities: [...listed("capabilities"), "gpu"],
    device_ids: listed("device"),
    count: listed("device").length === 0 && (Number(fields[0]) || "all"),
    options: mapOf(listed("options")),
  });
}

function blockIoOf(limits: string[] = []): Entries {
  const perDevice = (name: string, key: string): Entries[] =>
    valuesOf(limits, name).map((limit) => {
      const colon = limit.lastIndexOf(":");
      return { path: limit.slice(0, colon), [key]: Number(limit.slice(colon + 1)) };
    });
  return withoutEmpty({
    weight: Number(valuesOf(limits, "blkio-weight")[0]),
    weight_device: perDevice("blkio-weight-device", "weight"),
    device_read_bps: perDevice("device-read-bps", "rate"),
    device_write_bps: perDevice("device-write-bps", "rate"),
    device_read_iops: perDevice("device-read-iops", "rate"),
    device_write_iops: perDevice("device-write-iops", "rate"),
  });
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
  const cdiNames = s.devices?.filter(isCdiName) ?? [];
  const requests = [
    ...(s.gpus ?? []).map(gpuOf),
    ...(cdiNames.length > 0 ? [{ driver: "cdi", device_ids: cdiNames, capabilities: [] }] : []),
  ];
  // Compose refuses mem_reservation beside other reservations.
  const reservations = requests.length > 0 && withoutEmpty({ memory: size(s.memoryReservation), devices: requests });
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
    mem_reservation: !reservations && size(s.memoryReservation),
    cpus: s.cpus,
    cpu_shares: s.cpuShares,
    cpuset: s.cpuset,
    pids_limit: s.pidsLimit,
    shm_size: size(s.shmSize),
    ulimits: Object.fromEntries(ulimits),
    blkio_config: blockIoOf(s.blockIo),
    deploy: reservations && { resources: { reservations } },
    devices: s.devices?.filter((device) => !isCdiName(device)),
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
