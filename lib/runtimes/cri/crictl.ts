import * as z from "zod";
import { blankContainer, NO_STATE, type Container, type Status } from "@/lib/model/container";
import type { Traits } from "@/lib/model/traits";
import { valueAt, type JsonObject } from "@/lib/util/json";
import { instantOfNanoseconds, type Instant } from "@/lib/util/time";
import {
  bytesOf,
  flag,
  instantOf,
  integer,
  list,
  numberOf,
  object,
  text,
  textMap,
  texts,
  time,
} from "../common/fields";
import { kubeletPorts } from "../common/kubelet";
import { NOISE } from "../common/leaves";
import { usualStep } from "../common/steps";
import { validate } from "../common/validate";
import { capabilityNames, cpusOf, labelsOf } from "../common/values";
import { applyWorkload } from "../common/workload";
import { applyOciSpec, OCI_MODELLED, OCI_VOLATILE, ociSpecSchema } from "../oci/spec";
import type { Format } from "../runtime";

/** The CRI's own answer has nanoseconds since the epoch; crictl formats them. */
const NANOSECONDS = /^\d+$/;
const criTime = z.union([z.string().regex(NANOSECONDS), time], "expected a time").optional();
const criInstant = (value: z.infer<typeof criTime>): Instant | null =>
  value && NANOSECONDS.test(value) ? instantOfNanoseconds(BigInt(value)) : instantOf(value);

const schema = z.object({
  status: z.object({
    id: text,
    metadata: object({ name: text, attempt: integer }),
    state: z.enum(["CONTAINER_CREATED", "CONTAINER_RUNNING", "CONTAINER_EXITED", "CONTAINER_UNKNOWN"]),
    createdAt: criTime,
    startedAt: criTime,
    finishedAt: criTime,
    exitCode: integer,
    reason: text,
    message: text,
    image: object({ image: text }),
    imageRef: text,
    labels: textMap,
    annotations: textMap,
    logPath: text,
    mounts: list(z.object({ containerPath: z.string(), hostPath: text, readonly: flag, propagation: text })),
    resources: object({
      linux: object({ memoryLimitInBytes: integer, cpuQuota: integer, cpuPeriod: integer, cpuShares: integer }),
    }),
  }),
  info: object({
    privileged: flag,
    runtimeSpec: ociSpecSchema.nullish(),
    config: object({
      command: texts,
      args: texts,
      envs: list(z.object({ key: z.string(), value: text })),
      linux: object({
        security_context: object({
          privileged: flag,
          capabilities: object({ add_capabilities: texts, drop_capabilities: texts }),
          namespace_options: object({ network: integer, pid: integer, ipc: integer }),
        }),
      }),
    }),
  }),
});
type Inspected = z.infer<typeof schema>;

const STATUSES: Record<Inspected["status"]["state"], Status | null> = {
  CONTAINER_CREATED: "created",
  CONTAINER_RUNNING: "running",
  CONTAINER_EXITED: "exited",
  CONTAINER_UNKNOWN: null,
};

const PROPAGATIONS = new Map<unknown, string>([
  ["PROPAGATION_PRIVATE", "rprivate"],
  ["PROPAGATION_HOST_TO_CONTAINER", "rslave"],
  ["PROPAGATION_BIDIRECTIONAL", "rshared"],
]);

const NODE_NAMESPACE = 2;

const TRAITS: Traits = {
  format: "crictl-inspect",
  label: "crictl inspect",
  tool: "crictl",
  engine: "the runtime",
  runWith: "docker",
  listsDefaults: true,
};

/** The state word of what crictl inspects, such as `CONTAINER_EXITED`, or "" in any other document. */
export function criStateOf(document: JsonObject): string {
  const state = valueAt(document, "status", "state");
  return typeof state === "string" ? state : "";
}

export const crictl: Format = {
  traits: [TRAITS],
  matches: (document) => criStateOf(document).startsWith("CONTAINER_"),
  schema,
  read(source, warn) {
    const inspected = validate(schema, source.documents[0] ?? {}, /^status(\.(id|state|exitCode|\w+edAt))?$/, warn);
    const container = blankContainer(TRAITS, source);
    if (inspected.info?.runtimeSpec) applyOciSpec(container, inspected.info.runtimeSpec, "/0/info/runtimeSpec");
    readStatus(container, inspected.status);
    if (inspected.info) readInfo(container, inspected.info);
    if (source.cutAt !== undefined) container.incomplete = { command: "cut", env: "cut", mounts: "cut", labels: "cut" };
    applyWorkload(container);
    return { containers: [container] };
  },
  nextStep: (container, step) =>
    usualStep(container, step, { tool: "crictl", unit: "containerd", target: container.id }),
  leaves: {
    of: ({ source }) => source.documents[0] ?? {},
    parts: ["info", "status"],
    modelled: new RegExp(
      String.raw`^(status\.(metadata|state|exitCode|reason|image|imageRef|imageId|labels|annotations|mounts|resources)|info\.(privileged|config|runtimeSpec\.(${OCI_MODELLED})))(\.|$)`,
    ),
    volatile: [
      [/^(status\.id|(info\.)?(sandboxI[dD]|snapshotKey))$/, NOISE.identity],
      [/^status\.\w+edAt$/, NOISE.time],
      [/^(info\.)?pid$/, NOISE.runtime],
      [new RegExp(String.raw`^(status\.logPath|info\.runtimeSpec\.(${OCI_VOLATILE}))(\.|$)`), NOISE.path],
    ],
    unordered: /^(status\.mounts|info\.config\.(envs|mounts)|info\.runtimeSpec\.process\.(env|capabilities))/,
  },
};

function readStatus(container: Container, status: Inspected["status"]): void {
  const state = STATUSES[status.state];
  const failedToStart = status.reason === "StartError" || status.reason === "ContainerCannotRun";
  container.id = status.id || null;
  container.name = status.metadata?.name || null;
  container.image = status.image?.image || null;
  container.imageId = status.imageRef || null;
  container.logPath = status.logPath || null;
  container.labels = [
    ...labelsOf(status.labels, "/0/status/labels"),
    ...labelsOf(status.annotations, "/0/status/annotations", true),
  ];
  container.ports = kubeletPorts(container.labels);
  container.state = {
    ...NO_STATE,
    status: state,
    exitCode: numberOf(status.exitCode) ?? null,
    oomKilled: state === "exited" && status.reason ? status.reason === "OOMKilled" : null,
    reason: status.reason || null,
    message: status.message || null,
    error: failedToStart ? status.message || null : null,
    createdAt: criInstant(status.createdAt),
    startedAt: criInstant(status.startedAt),
    finishedAt: criInstant(status.finishedAt),
    restartCount: numberOf(status.metadata?.attempt) ?? null,
  };
  if (status.mounts !== undefined) {
    container.mounts = (status.mounts ?? []).map((mount, i) => ({
      destination: mount.containerPath,
      source: mount.hostPath || null,
      type: "bind",
      name: null,
      readOnly: mount.readonly ?? false,
      propagation: PROPAGATIONS.get(mount.propagation) ?? null,
      options: [],
      at: `/0/status/mounts/${i}`,
    }));
  }
  const paths = {
    id: "id",
    name: "metadata/name",
    image: "image/image",
    imageId: "imageRef",
    logPath: "logPath",
    status: "state",
    exitCode: "exitCode",
    oomKilled: "reason",
    reason: "reason",
    message: "message",
    error: "message",
    createdAt: "createdAt",
    startedAt: "startedAt",
    finishedAt: "finishedAt",
    restartCount: "metadata/attempt",
  };
  Object.assign(
    container.at,
    Object.fromEntries(Object.entries(paths).map(([field, path]) => [field, `/0/status/${path}`])),
  );

  const limits = status.resources?.linux;
  if (!limits) return;
  container.settings.memory = bytesOf(limits.memoryLimitInBytes);
  container.settings.cpus = cpusOf(numberOf(limits.cpuQuota), numberOf(limits.cpuPeriod));
  container.settings.cpuShares = numberOf(limits.cpuShares);
  container.at.memory = "/0/status/resources/linux/memoryLimitInBytes";
  container.at.cpus = "/0/status/resources/linux/cpuQuota";
}

function readInfo(container: Container, { config, privileged }: NonNullable<Inspected["info"]>): void {
  const { settings, at } = container;
  if (typeof privileged === "boolean") [settings.privileged, at.privileged] = [privileged, "/0/info/privileged"];
  if (!config) return;

  const [command, args] = [config.command ?? [], config.args ?? []];
  if (container.command && command.length > 0) container.command.entrypointLength = command.length;
  if (!container.command && command.length + args.length > 0) {
    container.command = {
      argv: [...command, ...args],
      at: [...command.map((_, i) => `/0/info/config/command/${i}`), ...args.map((_, i) => `/0/info/config/args/${i}`)],
      entrypointLength: command.length,
      partial: command.length === 0,
    };
  }
  if (!container.env && config.envs) {
    container.env = config.envs.map(({ key, value }, i) => ({
      name: key,
      value: value ?? "",
      at: `/0/info/config/envs/${i}`,
    }));
    container.incomplete.env = "declared";
  }

  // containerd leaves zero values out of this block.
  const security = config.linux?.security_context;
  if (!security) return;
  const securityAt = "/0/info/config/linux/security_context";
  [settings.privileged, at.privileged] = [security.privileged ?? false, `${securityAt}/privileged`];
  [settings.capAdd, at.capAdd] = [
    capabilityNames(security.capabilities?.add_capabilities ?? []),
    `${securityAt}/capabilities/add_capabilities`,
  ];
  [settings.capDrop, at.capDrop] = [
    capabilityNames(security.capabilities?.drop_capabilities ?? []),
    `${securityAt}/capabilities/drop_capabilities`,
  ];
  for (const [key, name] of [
    ["network", "networkMode"],
    ["pid", "pidMode"],
    ["ipc", "ipcMode"],
  ] as const) {
    if (numberOf(security.namespace_options?.[key]) === NODE_NAMESPACE)
      [settings[name], at[name]] = ["host", `${securityAt}/namespace_options/${key}`];
    else if (settings[name] === "joined") settings[name] = "pod";
  }
}
