import type { Settings } from "@/lib/model/settings";
import { normalSignal } from "@/lib/util/signals";
import { bytesOf, numberOf, pairsOf, recorded, type Integer } from "../common/fields";
import { capabilityNames, cpusOf, ulimitOf } from "../common/values";
import { configuredMac, lacksFixedMac } from "./network";
import type { DockerDocument, HostConfig, Parsed } from "./schema";

type Config = NonNullable<DockerDocument["Config"]>;

export function readSettings({ main, host, hostAt, isWhole }: Parsed): Settings {
  const settings: Settings = {
    platform: main.Platform || main.OS || undefined,
    appArmor: main.AppArmorProfile ?? undefined,
    selinuxType: main.ProcessLabel?.split(":")[2],
    seccomp: main.SeccompProfile ? seccompName(main.SeccompProfile) : (main.SeccompProfile ?? undefined),
    noNewPrivileges: main.NoNewPrivileges ?? undefined,
  };
  if (main.Config) readConfig(settings, main.Config, isWhole("/0/Config"));
  settings.macAddress = configuredMac(main) || (isWhole("/0/Config") && lacksFixedMac(main) ? "" : undefined);
  if (host) {
    readHost(settings, host, isWhole(hostAt));
    readLimits(settings, host);
    readSecurity(settings, host, isWhole(hostAt));
  }
  return settings;
}

// Docker leaves some keys out when they hold the default. That is only known where the object is whole.
function readConfig(settings: Settings, config: Config, isWhole: boolean): void {
  settings.user = config.User ?? undefined;
  settings.workingDir = config.WorkingDir ?? undefined;
  settings.hostname = config.Hostname ?? undefined;
  settings.domainname = config.Domainname ?? undefined;
  settings.tty = config.Tty ?? undefined;
  settings.stdinOpen = config.OpenStdin ?? undefined;
  settings.stopSignal = config.StopSignal ? normalSignal(String(config.StopSignal)) : isWhole ? "SIGTERM" : undefined;
  settings.stopTimeout = numberOf(config.StopTimeout) ?? (isWhole ? 10 : undefined);

  const check = config.Healthcheck;
  settings.healthTest = check?.Test ?? (isWhole ? [] : undefined);
  if (!check?.Test?.length || check.Test[0] === "NONE") return;
  const milliseconds = (nanoseconds: Integer): number => Number(nanoseconds ?? 0) / 1e6;
  settings.healthInterval = milliseconds(check.Interval) || 30_000;
  settings.healthTimeout = milliseconds(check.Timeout) || 30_000;
  settings.healthStartPeriod = milliseconds(check.StartPeriod);
  settings.healthRetries = numberOf(check.Retries) || 3;
}

function readHost(settings: Settings, host: HostConfig, isWhole: boolean): void {
  if (host.RestartPolicy) {
    const { Name: name, MaximumRetryCount: retries } = host.RestartPolicy;
    settings.restartPolicy = name === "on-failure" && Number(retries) > 0 ? `on-failure:${retries}` : name || "no";
  }
  if (host.LogConfig) {
    settings.logDriver = host.LogConfig.Type ?? host.LogConfig.driver ?? undefined;
    settings.logOptions = pairsOf(host.LogConfig.Config ?? host.LogConfig.opts);
  }
  settings.init = host.Init ?? (isWhole ? false : undefined);
  settings.autoRemove = host.AutoRemove ?? undefined;
  settings.networkMode = host.NetworkMode === "default" ? "bridge" : host.NetworkMode || undefined;
  settings.publishAll = host.PublishAllPorts ?? undefined;
  settings.dns = recorded(host.Dns);
  settings.dnsSearch = recorded(host.DnsSearch);
  settings.dnsOptions = recorded(host.DnsOptions);
  settings.extraHosts = recorded(host.ExtraHosts);
  // `/db:/web/alias` from the API, `db:alias` on disk.
  settings.links = recorded(host.Links)?.map((link) => link.replace(/^\//, "").replace(/:\/[^/]*\//, ":"));
}

function readLimits(settings: Settings, host: HostConfig): void {
  settings.memory = bytesOf(host.Memory);
  settings.memorySwap = bytesOf(host.MemorySwap);
  settings.memoryReservation = bytesOf(host.MemoryReservation);
  if (host.NanoCpus !== undefined || host.CpuQuota !== undefined) {
    settings.cpus = Number(host.NanoCpus ?? 0) / 1e9 || cpusOf(numberOf(host.CpuQuota), numberOf(host.CpuPeriod));
  }
  settings.cpuShares = numberOf(host.CpuShares);
  settings.cpuset = host.CpusetCpus ?? undefined;
  settings.pidsLimit = host.PidsLimit === undefined ? undefined : Math.max(Number(host.PidsLimit), 0);
  settings.shmSize = bytesOf(host.ShmSize);
  settings.ulimits = recorded(host.Ulimits)?.map(({ Name, Soft, Hard }) => ulimitOf(Name, Soft, Hard));
  settings.gpus = recorded(host.DeviceRequests)
    ?.filter((request) => !isCdi(request))
    .map(gpuOf);
  if (host.BlkioWeight !== undefined) settings.blockIo = blockIoOf(host);
}

type DeviceRequest = NonNullable<HostConfig["DeviceRequests"]>[number];

/** What `--device vendor.com/class=name` stores. */
const isCdi = ({ Driver }: DeviceRequest): boolean => Driver === "cdi";

function gpuOf({ Driver, Count, DeviceIDs, Capabilities, Options }: DeviceRequest): string {
  const capabilities = Capabilities?.[0]?.filter((name) => name !== "gpu") ?? [];
  const options = pairsOf(Options);
  return [
    DeviceIDs?.length ? `device=${DeviceIDs.join(",")}` : Number(Count) > 0 ? String(Count) : "all",
    Driver ? `driver=${Driver}` : [],
    capabilities.length > 0 ? `capabilities=${capabilities.join(",")}` : [],
    options.length > 0 ? `options=${options.join(",")}` : [],
  ]
    .flat()
    .join(" ");
}

function blockIoOf(host: HostConfig): string[] {
  const rates = {
    "device-read-bps": host.BlkioDeviceReadBps,
    "device-write-bps": host.BlkioDeviceWriteBps,
    "device-read-iops": host.BlkioDeviceReadIOps,
    "device-write-iops": host.BlkioDeviceWriteIOps,
  };
  return [
    ...(host.BlkioWeight ? [`blkio-weight=${host.BlkioWeight}`] : []),
    ...(host.BlkioWeightDevice ?? []).map(({ Path, Weight }) => `blkio-weight-device=${Path}:${Weight}`),
    ...Object.entries(rates).flatMap(([name, devices]) =>
      (devices ?? []).map(({ Path, Rate }) => `${name}=${Path}:${Rate}`),
    ),
  ];
}

function readSecurity(settings: Settings, host: HostConfig, isWhole: boolean): void {
  settings.privileged = host.Privileged ?? undefined;
  settings.readOnlyRoot = host.ReadonlyRootfs ?? undefined;
  settings.capAdd = host.CapAdd === undefined ? undefined : capabilityNames(host.CapAdd ?? []);
  settings.capDrop = host.CapDrop === undefined ? undefined : capabilityNames(host.CapDrop ?? []);
  settings.pidMode = host.PidMode ?? undefined;
  settings.ipcMode = host.IpcMode ?? undefined;
  settings.utsMode = host.UTSMode ?? undefined;
  settings.usernsMode = host.UsernsMode ?? undefined;
  settings.groups = recorded(host.GroupAdd);
  settings.sysctls = host.Sysctls || isWhole ? pairsOf(host.Sysctls) : undefined;
  settings.devices = recorded(host.Devices)?.map(({ PathOnHost, PathInContainer, CgroupPermissions }) =>
    [PathOnHost, PathInContainer || PathOnHost, CgroupPermissions === "rwm" ? "" : CgroupPermissions]
      .filter(Boolean)
      .join(":"),
  );
  const cdiNames = host.DeviceRequests?.filter(isCdi).flatMap(({ DeviceIDs }) => DeviceIDs ?? []) ?? [];
  if (cdiNames.length > 0) settings.devices = [...(settings.devices ?? []), ...cdiNames];
  if (host.SecurityOpt === undefined) return;

  // The client turns this option into an empty list, where a container without it has the engine's list or null.
  settings.securityOptions = host.MaskedPaths?.length === 0 && !host.Privileged ? ["systempaths=unconfined"] : [];
  settings.noNewPrivileges ??= false;
  settings.seccomp ??= "";
  for (const option of host.SecurityOpt ?? []) {
    const [, name, value = ""] = /^([^=:]*)[=:]?(.*)$/s.exec(option) ?? [];
    if (name === "no-new-privileges") settings.noNewPrivileges = value !== "false";
    else if (name === "seccomp") settings.seccomp = seccompName(value);
    else if (name === "apparmor") settings.appArmor = value;
    else if (!settings.securityOptions.includes(option)) settings.securityOptions.push(option);
  }
}

/** Docker stores a custom profile's whole text. Its length tells two profiles apart without filling the screen. */
function seccompName(profile: string): string {
  return profile.trimStart().startsWith("{") ? `custom profile (${profile.length} characters)` : profile;
}
