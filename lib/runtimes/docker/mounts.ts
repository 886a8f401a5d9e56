import type { Mount } from "@/lib/model/container";
import { pointerSegment } from "@/lib/util/json";
import { pairsOf } from "../common/fields";
import type { DockerDocument, HostConfig, Parsed } from "./schema";

type MountPoint = NonNullable<DockerDocument["Mounts"]>[number];
type Request = NonNullable<HostConfig["Mounts"]>[number];

const PROPAGATION = /^r?(private|shared|slave)$/;
/** Options that say nothing beyond the other columns, or that Podman adds to every mount. */
const IMPLIED = /^(|r[ow]|r?bind|r?(private|shared|slave)|nosuid|nodev|tmpcopyup)$/;

/** One mount for each destination. `Binds` and `HostConfig.Mounts` repeat the request, and only fill gaps. */
export function readMounts(parsed: Parsed): Mount[] | null {
  const { host, hostAt } = parsed;
  const actual = actualMounts(parsed);
  if (!actual && !host) return null;
  const mounts = new Map(actual?.map((mount) => [mount.destination, mount]));
  const addIfNew = (mount: Mount): void => void (mounts.has(mount.destination) || mounts.set(mount.destination, mount));

  host?.Mounts?.forEach((request, i) => {
    if (!request.Target) return;
    if (!actual) addIfNew(requested(request, `${hostAt}/Mounts/${i}`));
    const mount = mounts.get(request.Target);
    if (mount?.type === "tmpfs") mount.options = tmpfsOptions(request);
    if (mount?.type === "volume") addVolumeOptions(mount, request);
  });
  if (!actual) host?.Binds?.forEach((bind, i) => addIfNew(bound(bind, `${hostAt}/Binds/${i}`)));
  for (const [destination, value] of Object.entries(host?.Tmpfs ?? {})) {
    const options = String(value ?? "").split(",");
    const at = `${hostAt}/Tmpfs${pointerSegment(destination)}`;
    addIfNew({
      destination,
      source: null,
      type: "tmpfs",
      name: null,
      readOnly: options.includes("ro"),
      propagation: null,
      options: significant(options),
      at,
    });
  }
  return [...mounts.values()];
}

function actualMounts({ main }: Parsed): Mount[] | undefined {
  if (main.Mounts !== undefined) {
    return (main.Mounts ?? []).flatMap((point, i) =>
      point.Destination ? mounted(point, point.Destination, `/0/Mounts/${i}`) : [],
    );
  }
  if (main.MountPoints !== undefined) {
    return Object.entries(main.MountPoints ?? {}).map(([destination, point]) => {
      const mount = mounted(point, point.Destination || destination, `/0/MountPoints${pointerSegment(destination)}`);
      return mount.type === "tmpfs" && point.Spec ? { ...mount, options: tmpfsOptions(point.Spec) } : mount;
    });
  }
  if (main.Volumes === undefined) return undefined;
  return Object.entries(main.Volumes ?? {}).map(([destination, source]) =>
    mounted(
      { Source: String(source ?? ""), RW: main.VolumesRW?.[destination] },
      destination,
      `/0/Volumes${pointerSegment(destination)}`,
    ),
  );
}

function mounted(point: MountPoint, destination: string, at: string): Mount {
  const type = point.Type || (point.Name ? "volume" : null);
  const options = significant([...(point.Mode || point.Relabel || "").split(","), ...(point.Options ?? [])]);
  return {
    destination,
    source: point.Source || null,
    type,
    name: point.Name || null,
    readOnly: typeof point.RW === "boolean" ? !point.RW : null,
    propagation: point.Propagation || null,
    driver: point.Driver || undefined,
    // Docker labels every named volume `z` by itself.
    options: type === "volume" ? options.filter((option) => option !== "z") : options,
    at,
  };
}

function requested({ Type, Source, Target, ReadOnly }: Request, at: string): Mount {
  const isVolume = Type === "volume";
  return mounted(
    { Type, Source: isVolume ? null : Source, Name: isVolume ? Source : null, RW: !ReadOnly },
    Target ?? "",
    at,
  );
}

function bound(bind: string, at: string): Mount {
  // A Windows drive letter's colon separates nothing.
  const [source = "", destination = source, mode = ""] = bind.split(/(?<!(?:^|:)[a-z]):|:(?![\\/])/i);
  const options = mode.split(",");
  const isPath = /[\\/]/.test(source);
  const point = {
    Type: isPath ? "bind" : "volume",
    Source: isPath ? source : null,
    Name: isPath ? null : source,
    Mode: mode,
    RW: !options.includes("ro"),
    Propagation: options.find((option) => PROPAGATION.test(option)),
  };
  return mounted(point, destination, at);
}

function addVolumeOptions(mount: Mount, { VolumeOptions: options }: Request): void {
  mount.subpath = options?.Subpath || undefined;
  mount.driver ??= options?.DriverConfig?.Name || undefined;
  if (options?.DriverConfig?.Options) mount.driverOptions = pairsOf(options.DriverConfig.Options);
  if (options?.NoCopy && !mount.options.includes("nocopy")) mount.options.push("nocopy");
}

function tmpfsOptions({ TmpfsOptions: options }: Request): string[] {
  return [
    options?.SizeBytes ? `size=${options.SizeBytes}` : [],
    options?.Mode ? `mode=${Number(options.Mode).toString(8)}` : [],
  ].flat();
}

function significant(options: string[]): string[] {
  return options.filter((option) => !IMPLIED.test(option));
}
