import * as z from "zod";
import { flag, integer, list, map, object, text, textMap, texts, time } from "../common/fields";

/** Podman 4 and older join the entrypoint into one string, and the API accepts a string for either. */
const words = z.union([z.array(z.string()), z.string()], "expected a list of words").nullish();

const bindings = map(list(z.object({ HostIp: text, HostPort: z.union([z.string(), z.number()]).nullish() })));

const health = object({
  Status: text,
  FailingStreak: integer,
  Log: list(z.object({ Start: z.string().nullish(), End: z.string().nullish(), ExitCode: integer, Output: text })),
});

const mount = z.object({
  Type: text,
  Name: text,
  Source: text,
  Destination: text,
  Driver: text,
  Mode: text,
  Relabel: text,
  RW: flag,
  Propagation: text,
  Options: texts,
  SubPath: text,
});

const requestedMount = z.object({
  Type: text,
  Source: text,
  Target: text,
  ReadOnly: flag,
  TmpfsOptions: object({ SizeBytes: integer, Mode: integer }),
  VolumeOptions: object({
    NoCopy: flag,
    Subpath: text,
    Labels: textMap,
    DriverConfig: object({ Name: text, Options: textMap }),
  }),
});

const deviceRates = list(z.object({ Path: text, Rate: integer }));

const endpoint = {
  IPAddress: text,
  GlobalIPv6Address: text,
  Gateway: text,
  MacAddress: text,
};

export const hostConfigSchema = z.object({
  Binds: texts,
  Mounts: list(requestedMount),
  Tmpfs: textMap,
  NetworkMode: text,
  PortBindings: bindings,
  PublishAllPorts: flag,
  RestartPolicy: object({ Name: text, MaximumRetryCount: integer }),
  LogConfig: object({ Type: text, driver: text, Config: textMap, opts: textMap, Path: text, Size: text }),
  AutoRemove: flag,
  Init: flag,
  Dns: texts,
  DnsSearch: texts,
  DnsOptions: texts,
  ExtraHosts: texts,
  Links: texts,
  Memory: integer,
  MemorySwap: integer,
  MemoryReservation: integer,
  NanoCpus: integer,
  CpuQuota: integer,
  CpuPeriod: integer,
  CpuShares: integer,
  CpusetCpus: text,
  PidsLimit: integer,
  ShmSize: integer,
  Ulimits: list(z.object({ Name: z.string(), Soft: integer, Hard: integer })),
  DeviceRequests: list(
    z.object({ Driver: text, Count: integer, DeviceIDs: texts, Capabilities: list(texts), Options: textMap }),
  ),
  BlkioWeight: integer,
  BlkioWeightDevice: list(z.object({ Path: text, Weight: integer })),
  BlkioDeviceReadBps: deviceRates,
  BlkioDeviceWriteBps: deviceRates,
  BlkioDeviceReadIOps: deviceRates,
  BlkioDeviceWriteIOps: deviceRates,
  Devices: list(z.object({ PathOnHost: text, PathInContainer: text, CgroupPermissions: text })),
  Privileged: flag,
  ReadonlyRootfs: flag,
  CapAdd: texts,
  CapDrop: texts,
  SecurityOpt: texts,
  MaskedPaths: texts,
  PidMode: text,
  IpcMode: text,
  UTSMode: text,
  UsernsMode: text,
  GroupAdd: texts,
  Sysctls: textMap,
});

export const configSchema = z.object({
  Image: text,
  Hostname: text,
  Domainname: text,
  MacAddress: text,
  CreateCommand: texts,
  User: text,
  WorkingDir: text,
  Tty: flag,
  OpenStdin: flag,
  Env: texts,
  Entrypoint: words,
  Cmd: words,
  Labels: textMap,
  Annotations: textMap,
  ExposedPorts: map(z.unknown()),
  StopSignal: z.union([z.string(), z.number()]).nullish(),
  StopTimeout: integer,
  Healthcheck: object({ Test: texts, Interval: integer, Timeout: integer, StartPeriod: integer, Retries: integer }),
});

const STATUS_WORDS =
  /^(|created|running|paused|restarting|removing|exited|dead|configured|initialized|stopped|stopping|pausing|unknown)$/i;

export const stateSchema = z.object({
  Status: z
    .string()
    .regex(STATUS_WORDS, "expected created, running, paused, restarting, removing, exited or dead")
    .nullish(),
  Running: flag,
  Paused: flag,
  Restarting: flag,
  RemovalInProgress: flag,
  Dead: flag,
  OOMKilled: flag,
  ExitCode: integer,
  Error: text,
  StartedAt: time,
  FinishedAt: time,
  StoppedByUser: flag,
  OciVersion: text,
  Health: health,
  Healthcheck: health,
});

/** What Docker, its on-disk file, Podman and nerdctl have in common, and the few keys that each adds. */
export const dockerSchema = z.object({
  Id: text,
  ID: text,
  Name: text,
  Created: time,
  Path: text,
  Args: texts,
  Image: text,
  ImageName: text,
  OCIRuntime: text,
  LogPath: text,
  Platform: text,
  OS: text,
  RestartCount: integer,
  HasBeenManuallyStopped: flag,
  AppArmorProfile: text,
  ProcessLabel: text,
  SeccompProfile: text,
  NoNewPrivileges: flag,
  BoundingCaps: texts,
  State: stateSchema.nullish(),
  Config: configSchema.nullish(),
  HostConfig: hostConfigSchema.nullish(),
  Mounts: list(mount),
  MountPoints: map(mount.extend({ Spec: requestedMount.nullish() })),
  Volumes: textMap,
  VolumesRW: map(z.boolean()),
  NetworkSettings: object({
    ...endpoint,
    Ports: bindings,
    Networks: map(
      object({
        ...endpoint,
        Aliases: texts,
        DesiredMacAddress: text,
        DriverOpts: textMap,
        IPAMConfig: object({ IPv4Address: text, IPv6Address: text }),
      }),
    ),
  }),
});

/** What every container needs at once. The rest is validated when one of its sections is first read. */
const HEAD = {
  Id: true,
  ID: true,
  Name: true,
  Created: true,
  Image: true,
  ImageName: true,
  LogPath: true,
  RestartCount: true,
  HasBeenManuallyStopped: true,
  State: true,
} as const;
export const headSchema = dockerSchema
  .pick(HEAD)
  .extend({ Config: configSchema.pick({ Image: true, Labels: true, Annotations: true }).nullish() });
export const restSchema = dockerSchema
  .omit(HEAD)
  .extend({ Config: configSchema.omit({ Image: true, Labels: true, Annotations: true }).nullish() });

export const CORE_FIELDS =
  /^(Id|ID|Created|Config|State(\.(Status|Running|ExitCode|OOMKilled|StartedAt|FinishedAt))?)$/;

export type DockerDocument = z.infer<typeof dockerSchema>;
export type Head = z.infer<typeof headSchema>;
export type HostConfig = z.infer<typeof hostConfigSchema>;

/** A container's documents, parsed. */
export interface Parsed {
  main: DockerDocument;
  host: HostConfig | undefined;
  /** Where the host configuration stands: inside the main document, or in hostconfig.json. */
  hostAt: "/0/HostConfig" | "/1";
  /** Whether the object or list at a ref was read to its end, so that a key missing from it really is unset. */
  isWhole(at: string): boolean;
}
