import type { Container } from "@/lib/model/container";
import { bareImageId } from "@/lib/model/image";
import { blankResource, type Host, type Resource } from "@/lib/model/resource";
import type { Ref, Source } from "@/lib/model/source";
import { hasAny, type JsonObject } from "@/lib/util/json";
import { once } from "@/lib/util/lazy";
import type { Instant } from "@/lib/util/time";
import { formatRoughBytes } from "@/lib/util/units";
import * as z from "zod";
import { instantOf, integer, map, numberOf, object, text, texts, time, type Integer } from "../common/fields";
import { NO_CORE_FIELDS, validate } from "../common/validate";
import type { ResourceFormat } from "../runtime";
import { readDocker } from "./read";
import { DOCKER } from "./traits";

// What Docker and Podman say of images, networks, volumes and the host.

function resourceFormat<Valid>(
  matches: ResourceFormat["matches"],
  schema: z.ZodType<Valid>,
  read: (valid: Valid, source: Source) => Resource,
): ResourceFormat {
  return {
    matches,
    read: (source, warn) => read(validate(schema, source.documents[0] ?? {}, NO_CORE_FIELDS, warn), source),
  };
}

/** `uname -m` in the words that images use. */
const ARCHITECTURES = new Map([
  ["x86_64", "amd64"],
  ["aarch64", "arm64"],
  ["armv7l", "arm"],
  ["i686", "386"],
]);

const architectureOf = (name: Text): string | null => ARCHITECTURES.get(name ?? "") ?? name ?? null;

export const image = resourceFormat(
  (document) => hasAny(document, "RepoTags", "RootFS") && hasAny(document, "Id"),
  z.object({ Id: text, RepoTags: texts, Architecture: text, Created: time }),
  ({ Id, RepoTags, Architecture, Created }, source) => ({
    kind: "image",
    ...blankResource(source, RepoTags?.[0] ?? bareImageId(Id).slice(0, 12)),
    uid: bareImageId(Id),
    createdAt: instantOf(Created),
    tags: RepoTags ?? [],
    summary: () => [architectureOf(Architecture)],
    architecture: architectureOf(Architecture),
    defaults: once(() => {
      const config = { documents: [{ Config: source.documents[0]?.Config ?? {} }], within: { source, at: "/0" } };
      return readDocker({ traits: DOCKER }, config, () => undefined).containers[0] as Container;
    }),
    at: { name: RepoTags?.length ? "/0/RepoTags/0" : "/0/Id", architecture: "/0/Architecture" },
  }),
);

/** Podman lists the commands that built an image, with their build arguments. */
export const buildSteps = (document: JsonObject): { at: Ref; label: string }[] =>
  hasAny(document, "History") && image.matches(document) ? [{ at: "/0/History", label: "an image's build steps" }] : [];

export const network = resourceFormat(
  (document) =>
    (hasAny(document, "IPAM") && hasAny(document, "Driver")) ||
    (hasAny(document, "network_interface") && hasAny(document, "driver")),
  z.object({
    Name: text,
    name: text,
    Driver: text,
    driver: text,
    Containers: map(z.unknown()),
    containers: map(z.unknown()),
  }),
  (valid, source) => ({
    kind: "network",
    ...blankResource(source, valid.Name ?? valid.name ?? ""),
    driver: valid.Driver ?? valid.driver ?? null,
    summary: () => [valid.Driver ?? valid.driver],
    members: Object.keys(valid.Containers ?? valid.containers ?? {}),
    at: { name: valid.Name ? "/0/Name" : "/0/name" },
  }),
);

export const volume = resourceFormat(
  (document) => hasAny(document, "Mountpoint") && hasAny(document, "Driver"),
  z.object({ Name: text, Driver: text, CreatedAt: time }),
  ({ Name, Driver, CreatedAt }, source) => ({
    kind: "volume",
    ...blankResource(source, Name ?? ""),
    createdAt: instantOf(CreatedAt),
    driver: Driver ?? null,
    summary: () => [Driver],
    at: { name: "/0/Name" },
  }),
);

export const dockerInfo = resourceFormat(
  (document) => hasAny(document, "ServerVersion") && hasAny(document, "Driver"),
  z.object({
    Name: text,
    ServerVersion: text,
    Architecture: text,
    OperatingSystem: text,
    KernelVersion: text,
    CgroupVersion: text,
    CgroupDriver: text,
    Driver: text,
    NCPU: integer,
    MemTotal: integer,
    SystemTime: time,
    SecurityOptions: texts,
  }),
  (info, source) =>
    hostOf(
      source,
      info.Name,
      info.Architecture,
      info.MemTotal,
      instantOf(info.SystemTime),
      { name: "/0/Name", architecture: "/0/Architecture", memory: "/0/MemTotal" },
      {
        Engine: `Docker ${info.ServerVersion}`,
        "Operating system": info.OperatingSystem,
        Kernel: info.KernelVersion,
        Cgroups: info.CgroupVersion && `v${info.CgroupVersion} (${info.CgroupDriver})`,
        "Storage driver": info.Driver,
        CPUs: info.NCPU?.toString(),
        "Security options": info.SecurityOptions?.join(" "),
      },
    ),
);

export const podmanInfo = resourceFormat(
  (document) => hasAny(document.host, "ociRuntime", "conmon") && hasAny(document, "store"),
  z.object({
    host: object({
      hostname: text,
      arch: text,
      kernel: text,
      cgroupVersion: text,
      cgroupManager: text,
      cpus: integer,
      memTotal: integer,
    }),
    store: object({ graphDriverName: text }),
    version: object({ Version: text }),
  }),
  ({ host, store, version }, source) =>
    hostOf(
      source,
      host?.hostname,
      host?.arch,
      host?.memTotal,
      null,
      { name: "/0/host/hostname", architecture: "/0/host/arch", memory: "/0/host/memTotal" },
      {
        Engine: `Podman ${version?.Version}`,
        Kernel: host?.kernel,
        Cgroups: host?.cgroupVersion && `${host.cgroupVersion} (${host.cgroupManager})`,
        "Storage driver": store?.graphDriverName,
        CPUs: host?.cpus?.toString(),
      },
    ),
);

type Text = string | null | undefined;

function hostOf(
  source: Source,
  name: Text,
  machine: Text,
  memory: Integer,
  time: Instant | null,
  at: Host["at"],
  facts: Record<string, Text>,
): Host {
  const architecture = architectureOf(machine);
  const all = { ...facts, Architecture: architecture, Memory: memory ? formatRoughBytes(Number(memory)) : null };
  return {
    kind: "host",
    ...blankResource(source, name ?? "host"),
    architecture,
    memory: numberOf(memory) ?? null,
    time,
    summary: () => [facts.Engine, architecture],
    facts: Object.fromEntries(Object.entries(all).map(([label, value]) => [label, value || null])),
    at,
  };
}
