import { isUncut } from "@/lib/intake/cuts";
import {
  blankContainer,
  type Command,
  type Container,
  type FormatId,
  type Source,
  type Tool,
} from "@/lib/model/container";
import { envOf, labelsOf, labelValue } from "../common";
import { recorded } from "../fields";
import type { Warn } from "../format";
import { validate } from "../validate";
import { isHostConfig } from "./detect";
import { readMounts } from "./mounts";
import { readNetworks, readPorts } from "./network";
import { REFS } from "./refs";
import {
  CORE_FIELDS,
  dockerSchema,
  hostConfigSchema,
  type DockerDocument,
  type HostConfig,
  type Parsed,
} from "./schema";
import { readSettings } from "./settings";
import { readState } from "./state";

export function parseDocker({ documents: [first = {}, second], cutAt }: Source, warn: Warn): Parsed {
  const main = validate(dockerSchema, first, CORE_FIELDS, warn);
  // A cut at the top leaves every object below it whole.
  const isWhole = (at: string): boolean => isUncut(cutAt, at);
  if (second && isHostConfig(second))
    return { main, host: validate(hostConfigSchema, second, /^$/, warn), hostAt: "/1", isWhole };
  return { main, host: main.HostConfig ?? undefined, hostAt: "/0/HostConfig", isWhole };
}

/** Reads what Docker and the engines that imitate it have in common. */
export function readDocker(format: FormatId, tool: Tool, source: Source, parsed: Parsed): Container {
  const { main, host, isWhole } = parsed;
  const config = main.Config;
  const container = blankContainer(format, tool, source);
  const env = recorded(config?.Env);

  container.id = main.Id || main.ID || null;
  container.name = main.Name?.replace(/^\//, "") || null;
  container.image = config?.Image || null;
  container.imageId = main.Image || null;
  container.logPath = main.LogPath || host?.LogConfig?.Path || null;
  container.state = readState(main);
  container.command = readCommand(main);
  container.env = env ? envOf(env, "/0/Config/Env") : null;
  container.mounts = readMounts(parsed);
  container.ports = readPorts(parsed);
  container.networks = readNetworks(parsed);
  if (config?.Labels !== undefined) {
    container.labels = [
      ...labelsOf(config.Labels, "/0/Config/Labels"),
      ...labelsOf(config.Annotations, "/0/Config/Annotations", true),
    ];
  }
  container.settings = readSettings(source.cutAt === undefined ? parsed : withoutCutSettings(parsed));
  const dependsOn = labelValue(container.labels, "com.docker.compose.depends_on");
  if (dependsOn !== undefined)
    container.settings.dependsOn = dependsOn.split(",").flatMap((entry) => entry.split(":")[0] || []);
  container.at = REFS[parsed.hostAt];
  if (main.ID) container.at = { ...container.at, id: "/0/ID" };
  if (!host?.NanoCpus && host?.CpuQuota) container.at = { ...container.at, cpus: `${parsed.hostAt}/CpuQuota` };

  const { incomplete } = container;
  if (
    !(main.Path ? ["/0/Args"] : ["/0/Args", "/0/Config/Cmd", "/0/Config/Entrypoint"]).every(isWhole) ||
    (main.Path && main.Args === undefined && !isWhole("/0"))
  )
    incomplete.command = "cut";
  if (!isWhole("/0/Config/Env")) incomplete.env = "cut";
  if (!isWhole("/0/Config/Labels")) incomplete.labels = "cut";
  if (!isWhole("/0/NetworkSettings")) incomplete.networks = "cut";
  if (!host || !config || !isWhole(parsed.hostAt) || !isWhole("/0/Config")) incomplete.ports = "cut";
  const hasMountList = (main.Mounts ?? main.MountPoints ?? main.Volumes) !== undefined;
  if (!host || !hasMountList || !isWhole("/0/Mounts") || !isWhole("/0/MountPoints") || !isWhole(parsed.hostAt))
    incomplete.mounts = "cut";
  return container;
}

/** What is missing from these lists and objects reads as a default, so those that lost something are left out. */
function withoutCutSettings(parsed: Parsed): Parsed {
  const { main, host, hostAt, isWhole } = parsed;
  const kept = Object.entries(host ?? {}).filter(
    ([key, value]) => typeof value !== "object" || value === null || isWhole(`${hostAt}/${key}`),
  );
  const Config =
    main.Config && !isWhole("/0/Config/Healthcheck") ? { ...main.Config, Healthcheck: undefined } : main.Config;
  return { ...parsed, main: { ...main, Config }, host: host && (Object.fromEntries(kept) as HostConfig) };
}

/** `Path` and `Args` already are the entrypoint and the command together. */
function readCommand({ Path: path, Args: args, Config: config }: DockerDocument): Command | null {
  const wordsOf = (words: string[] | string | null | undefined): string[] =>
    typeof words === "string" ? words.split(" ").filter(Boolean) : (words ?? []);
  const entrypoint = wordsOf(config?.Entrypoint);
  if (!path && !args?.length) {
    const cmd = wordsOf(config?.Cmd);
    const at = [...entrypoint.map((_, i) => `/0/Config/Entrypoint/${i}`), ...cmd.map((_, i) => `/0/Config/Cmd/${i}`)];
    return at.length > 0
      ? { argv: [...entrypoint, ...cmd], at, entrypointLength: entrypoint.length, partial: false }
      : null;
  }
  const argv = [...(path ? [path] : []), ...(args ?? [])];
  const at = [...(path ? ["/0/Path"] : []), ...(args ?? []).map((_, i) => `/0/Args/${i}`)];
  const isKnown = config?.Entrypoint !== undefined && entrypoint.every((word, i) => word === argv[i]);
  return { argv, at, entrypointLength: isKnown ? entrypoint.length : null, partial: !path };
}
