import type { JsonObject } from "@/lib/util/json";

export interface Blueprint {
  name: string;
  /** Tells this container from another of the same name. */
  generation?: string;
  image?: string;
  entrypoint?: string[];
  cmd?: string[];
  env?: Record<string, string>;
  labels?: Record<string, string>;
  /** `source:destination` or `source:destination:ro`; a source that is no path is a volume. */
  mounts?: string[];
  /** Container port to host port, or to null if it is only exposed. */
  ports?: Record<string, string | null>;
  network?: string;
  aliases?: string[];
  created?: string;
  restarts?: number;
  state?: JsonObject;
  config?: JsonObject;
  host?: JsonObject;
}

/** 64 hex digits that depend only on the seed. */
export function madeUpId(seed: string): string {
  let state = [...seed].reduce((hash, character) => Math.imul(hash ^ character.charCodeAt(0), 0x01000193), 0x811c9dc5);
  return Array.from({ length: 8 }, () => {
    state = Math.imul(state ^ (state >>> 15), 0x2c1b3c6d) + 0x9e3779b9;
    return (state >>> 0).toString(16).padStart(8, "0");
  }).join("");
}

/** An entry as `docker inspect` prints it, for the samples, the tests and the benchmark. */
export function inspectEntry(blueprint: Blueprint): JsonObject {
  const {
    name,
    generation = "",
    image = "busybox:1.37",
    entrypoint,
    cmd = ["sleep", "infinity"],
    network = "bridge",
    created = "2026-03-12T09:14:02.418273645Z",
  } = blueprint;
  const { env = {}, labels = {}, mounts = [], ports = {} } = blueprint;
  const id = madeUpId(name + generation);
  const [path = "", ...args] = [...(entrypoint ?? []), ...cmd];
  const folder = `/var/lib/docker/containers/${id}`;
  const layer = `/var/lib/docker/overlay2/${madeUpId(`layer ${id}`)}`;
  const state = { Status: "running", ExitCode: 0, ...blueprint.state };
  const isUp = state.Status === "running";
  const host = 2 + (parseInt(id.slice(0, 2), 16) % 250);
  const bindings = (ip: string): JsonObject =>
    Object.fromEntries(
      Object.entries(ports).flatMap(([port, published]) =>
        published ? [[port, [{ HostIp: ip, HostPort: published }]]] : [],
      ),
    );
  const endpoint = {
    IPAMConfig: null,
    Links: null,
    Aliases: blueprint.aliases ?? null,
    MacAddress: isUp ? `02:42:ac:13:00:${host.toString(16).padStart(2, "0")}` : "",
    NetworkID: madeUpId(network),
    EndpointID: isUp ? madeUpId(`endpoint ${id}`) : "",
    Gateway: isUp ? "172.19.0.1" : "",
    IPAddress: isUp ? `172.19.0.${host}` : "",
    IPPrefixLen: isUp ? 16 : 0,
    DriverOpts: null,
  };
  return {
    Id: id,
    Created: created,
    Path: path,
    Args: args,
    State: {
      Status: state.Status,
      Running: isUp || state.Status === "restarting",
      Paused: false,
      Restarting: state.Status === "restarting",
      OOMKilled: false,
      Dead: false,
      Pid: isUp ? 2000 + parseInt(id.slice(2, 6), 16) : 0,
      ExitCode: 0,
      Error: "",
      StartedAt: new Date(Date.parse(created) + 740).toISOString(),
      FinishedAt: "0001-01-01T00:00:00Z",
      ...blueprint.state,
    },
    Image: `sha256:${madeUpId(image)}`,
    ResolvConfPath: `${folder}/resolv.conf`,
    HostnamePath: `${folder}/hostname`,
    HostsPath: `${folder}/hosts`,
    LogPath: `${folder}/${id}-json.log`,
    Name: `/${name}`,
    RestartCount: blueprint.restarts ?? 0,
    Driver: "overlay2",
    Platform: "linux",
    MountLabel: "",
    ProcessLabel: "",
    AppArmorProfile: "docker-default",
    ExecIDs: null,
    HostConfig: {
      ...HOST_DEFAULTS,
      Binds: mounts.length > 0 ? mounts : null,
      NetworkMode: network,
      PortBindings: bindings(""),
      ...blueprint.host,
    },
    GraphDriver: {
      Data: {
        LowerDir: `${layer}-init/diff`,
        MergedDir: `${layer}/merged`,
        UpperDir: `${layer}/diff`,
        WorkDir: `${layer}/work`,
      },
      Name: "overlay2",
    },
    Mounts: mounts.map((bind): JsonObject => {
      const [source = "", destination = "", mode = ""] = bind.split(":");
      const common = { Destination: destination, Mode: mode, RW: mode !== "ro" };
      if (source.startsWith("/")) return { Type: "bind", Source: source, ...common, Propagation: "rprivate" };
      return {
        Type: "volume",
        Name: source,
        Source: `/var/lib/docker/volumes/${source}/_data`,
        Driver: "local",
        ...common,
        Propagation: "",
      };
    }),
    Config: {
      Hostname: id.slice(0, 12),
      Domainname: "",
      User: "",
      AttachStdin: false,
      AttachStdout: false,
      AttachStderr: false,
      ExposedPorts: Object.fromEntries(Object.keys(ports).map((port) => [port, {}])),
      Tty: false,
      OpenStdin: false,
      StdinOnce: false,
      Env: Object.entries({ ...env, PATH: "/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin" }).map(
        (pair) => pair.join("="),
      ),
      Cmd: cmd.length > 0 ? cmd : null,
      Image: image,
      Volumes: null,
      WorkingDir: "",
      Entrypoint: entrypoint ?? null,
      OnBuild: null,
      Labels: labels,
      ...blueprint.config,
    },
    NetworkSettings: {
      SandboxID: isUp ? madeUpId(`sandbox ${id}`) : "",
      SandboxKey: isUp ? `/var/run/docker/netns/${madeUpId(`sandbox ${id}`).slice(0, 12)}` : "",
      Ports: isUp
        ? { ...Object.fromEntries(Object.keys(ports).map((port) => [port, null])), ...bindings("0.0.0.0") }
        : {},
      Networks: network.startsWith("container:") ? {} : { [network]: endpoint },
    },
  };
}

const HOST_DEFAULTS: JsonObject = {
  ContainerIDFile: "",
  LogConfig: { Type: "json-file", Config: {} },
  RestartPolicy: { Name: "no", MaximumRetryCount: 0 },
  AutoRemove: false,
  VolumeDriver: "",
  VolumesFrom: null,
  ConsoleSize: [0, 0],
  CapAdd: null,
  CapDrop: null,
  CgroupnsMode: "private",
  Dns: [],
  DnsOptions: [],
  DnsSearch: [],
  ExtraHosts: null,
  GroupAdd: null,
  IpcMode: "private",
  Cgroup: "",
  Links: null,
  OomScoreAdj: 0,
  PidMode: "",
  Privileged: false,
  PublishAllPorts: false,
  ReadonlyRootfs: false,
  SecurityOpt: null,
  UTSMode: "",
  UsernsMode: "",
  ShmSize: 67108864,
  Runtime: "runc",
  Isolation: "",
  CpuShares: 0,
  Memory: 0,
  NanoCpus: 0,
  CgroupParent: "",
  BlkioWeight: 0,
  BlkioWeightDevice: [],
  BlkioDeviceReadBps: [],
  BlkioDeviceWriteBps: [],
  CpuPeriod: 0,
  CpuQuota: 0,
  CpusetCpus: "",
  CpusetMems: "",
  Devices: [],
  DeviceCgroupRules: null,
  DeviceRequests: null,
  MemoryReservation: 0,
  MemorySwap: 0,
  MemorySwappiness: null,
  OomKillDisable: null,
  PidsLimit: null,
  Ulimits: [],
  MaskedPaths: [
    "/proc/asound",
    "/proc/acpi",
    "/proc/kcore",
    "/proc/keys",
    "/proc/latency_stats",
    "/proc/timer_list",
    "/proc/scsi",
    "/sys/firmware",
  ],
  ReadonlyPaths: ["/proc/bus", "/proc/fs", "/proc/irq", "/proc/sys", "/proc/sysrq-trigger"],
};

export function composeLabels(
  project: string,
  service: string,
  dependsOn: string[] = [],
  replica = 1,
): Record<string, string> {
  return {
    "com.docker.compose.container-number": String(replica),
    "com.docker.compose.depends_on": dependsOn.map((name) => `${name}:service_started:false`).join(","),
    "com.docker.compose.oneoff": "False",
    "com.docker.compose.project": project,
    "com.docker.compose.service": service,
    "com.docker.compose.version": "2.32.4",
  };
}

/** The variables that the kubelet makes for a Service. A port is `[number, protocol, name]`. */
export function kubeletEnv(service: string, ip: string, ports: [number, string, string?][]): Record<string, string> {
  const prefix = service.toUpperCase().replaceAll("-", "_");
  const env: Record<string, string> = { [`${prefix}_SERVICE_HOST`]: ip };
  for (const [port, protocol, name] of ports) {
    const url = `${protocol}://${ip}:${port}`;
    const key = `${prefix}_PORT_${port}_${protocol.toUpperCase()}`;
    env[`${prefix}_SERVICE_PORT`] ??= String(port);
    env[`${prefix}_PORT`] ??= url;
    if (name) env[`${prefix}_SERVICE_PORT_${name.toUpperCase().replaceAll("-", "_")}`] = String(port);
    Object.assign(env, { [key]: url, [`${key}_PROTO`]: protocol, [`${key}_PORT`]: String(port), [`${key}_ADDR`]: ip });
  }
  return env;
}
