import { join } from "shlex";
import { displayName, type Container } from "@/lib/model/container";
import { groupBy } from "@/lib/util/group";
import { comments, secretsNote } from "./comments";
import { durationOf, mountOptions, needsLongForm, recipeOf, sizeOf, splitPair, type Recipe } from "./recipe";
import { SecretNames } from "./secrets";
import { shellWord } from "./shell";

type Value = string | number | bigint | boolean | null | undefined;

/** A shell script with one `docker run` for each container. */
export function dockerRun(containers: Container[]): string {
  const secrets = new SecretNames(containers);
  const word = (text: string): string => secrets.write(text, shellWord, (name) => `"\${${name}}"`);
  const namesakes = groupBy(containers, displayName);
  const commands = joinedByName(containers).map((container) => {
    const recipe = recipeOf(container);
    const { pod, group } = container.workload ?? {};
    // The containers of replicas, and of many Pods, are all called alike.
    if (pod && (namesakes.get(displayName(container))?.length ?? 0) > 1) recipe.name = `${group}_${pod}_${recipe.name}`;
    const engine = container.traits.runWith;
    const options = optionsOf(recipe).map((option) => option.map(word).join(" "));
    const tail = [
      ...(recipe.image.startsWith("-") ? ["--"] : []),
      recipe.image,
      ...(recipe.entrypoint?.slice(1) ?? []),
      ...recipe.command,
    ];
    return [
      ...comments(recipe.notes),
      [`${engine} run --detach`, ...options, tail.map(word).join(" ")].join(" \\\n  "),
    ].join("\n");
  });
  return `${[...comments(secretsNote(secrets)), commands.join("\n\n")].join("\n")}\n`;
}

/** A container that is made again gets a new id, so those that join it name it, and come after it. */
function joinedByName(containers: Container[]): Container[] {
  const names = new Map(
    containers.flatMap(({ id, name }) => (id && name ? [[`container:${id}`, `container:${name}`]] : [])),
  );
  const named = (mode: string | undefined): string | undefined => names.get(mode ?? "") ?? mode;
  const joins = ({ settings: { networkMode, pidMode, ipcMode } }: Container): number =>
    Number([networkMode, pidMode, ipcMode].some((mode) => mode?.startsWith("container:")));
  return containers
    .toSorted((a, b) => joins(a) - joins(b))
    .map(({ settings: s, ...container }) => ({
      ...container,
      settings: { ...s, networkMode: named(s.networkMode), pidMode: named(s.pidMode), ipcMode: named(s.ipcMode) },
    }));
}

function optionsOf(recipe: Recipe): string[][] {
  const { settings: s, networks, notes } = recipe;
  const options: string[][] = [];
  const add = (flag: string, ...values: Value[]): void => {
    for (const value of values) if (value) options.push(value === true ? [flag] : [flag, String(value)]);
  };
  const size = (bytes: number | bigint | undefined): Value => bytes && sizeOf(bytes);

  add("--name", recipe.name);
  add("--hostname", s.hostname);
  add("--domainname", s.domainname);
  add("--user", s.user);
  add("--group-add", ...(s.groups ?? []));
  add("--workdir", s.workingDir);
  add("--init", s.init);
  add("--tty", s.tty);
  add("--interactive", s.stdinOpen);
  add("--rm", s.autoRemove);
  add("--restart", s.restartPolicy);
  add("--stop-signal", s.stopSignal);
  add("--stop-timeout", s.stopTimeout?.toString());
  for (const { name, value } of recipe.env) add("--env", value === null ? name : `${name}=${value}`);
  for (const mount of recipe.mounts) options.push(mountOption(mount));

  add("--network", recipe.networkMode);
  for (const { name, aliases, staticAddresses } of networks) {
    const ips = staticAddresses.map((address) => [address.includes(":") ? "ip6" : "ip", address] as const);
    if (networks.length > 1) {
      add(
        "--network",
        [`name=${name}`, ...aliases.map((alias) => `alias=${alias}`), ...ips.map((ip) => ip.join("="))].join(","),
      );
      continue;
    }
    add("--network", name);
    add("--network-alias", ...aliases);
    for (const [flag, address] of ips) add(`--${flag}`, address);
  }
  if (networks.length > 0)
    notes.push(
      `The network${networks.length > 1 ? "s must exist, and joining several at once needs Docker 25" : " must exist"}.`,
    );
  add("--mac-address", s.macAddress);
  add("--publish", ...recipe.published);
  add("--publish-all", s.publishAll);
  add("--expose", ...recipe.exposed);
  add("--link", ...(s.links ?? []));
  add("--dns", ...(s.dns ?? []));
  add("--dns-search", ...(s.dnsSearch ?? []));
  add("--dns-option", ...(s.dnsOptions ?? []));
  add("--add-host", ...(s.extraHosts ?? []));

  add("--memory", size(s.memory));
  add("--memory-swap", size(s.memorySwap));
  add("--memory-reservation", size(s.memoryReservation));
  add("--cpus", s.cpus);
  add("--cpu-shares", s.cpuShares);
  add("--cpuset-cpus", s.cpuset);
  add("--pids-limit", s.pidsLimit);
  add("--shm-size", size(s.shmSize));
  add("--ulimit", ...(s.ulimits ?? []));
  for (const [name, value] of (s.blockIo ?? []).map(splitPair))
    add(name.startsWith("weight") ? `--blkio-${name}` : `--device-${name}`, value);
  const capabilities = s.gpuCapabilities?.length ? [`capabilities=${s.gpuCapabilities.join(",")}`] : [];
  add("--gpus", ...(s.gpus ?? []).map((gpus) => csv([gpus, ...capabilities])));
  add("--device", ...(s.devices ?? []), ...(s.cdiDevices ?? []));

  add("--privileged", s.privileged);
  add("--read-only", s.readOnlyRoot);
  add("--cap-drop", ...(s.capDrop ?? []));
  add("--cap-add", ...(s.capAdd ?? []));
  add("--security-opt", ...(s.securityOptions ?? []));
  add("--sysctl", ...(s.sysctls ?? []));
  add("--pid", s.pidMode);
  add("--ipc", s.ipcMode);
  add("--uts", s.utsMode);
  add("--userns", s.usernsMode);

  const [kind, ...test] = s.healthTest ?? [];
  add("--no-healthcheck", kind === "NONE");
  add("--health-cmd", kind === "CMD" ? join(test) : test.join(" "));
  if (kind === "CMD")
    notes.push("The health check ran without a shell. --health-cmd always uses one, so the image needs /bin/sh.");
  add("--health-interval", s.healthInterval && durationOf(s.healthInterval));
  add("--health-timeout", s.healthTimeout && durationOf(s.healthTimeout));
  add("--health-start-period", s.healthStartPeriod && durationOf(s.healthStartPeriod));
  add("--health-retries", s.healthRetries);

  add("--log-driver", s.logDriver);
  add("--log-opt", ...(s.logOptions ?? []));
  add("--label", ...recipe.labels.map(({ name, value }) => `${name}=${value}`));
  if (recipe.entrypoint) options.push(["--entrypoint", recipe.entrypoint[0] ?? ""]);
  return options;
}

function mountOption(mount: Recipe["mounts"][number]): string[] {
  const { type, source, destination, readOnly } = mount;
  const options = mountOptions(mount).join(",");
  if (type === "tmpfs") return ["--tmpfs", options ? `${destination}:${options}` : destination];
  if (!needsLongForm(mount)) return ["--volume", [source, destination, options].filter(Boolean).join(":")];
  const { driver, driverOptions = [], subpath } = mount;
  const fields = [
    `type=${type}`,
    source && `source=${source}`,
    `target=${destination}`,
    readOnly && "readonly",
    mount.options.includes("nocopy") && "volume-nocopy",
    subpath && `volume-subpath=${subpath}`,
    driver && (driver !== "local" || driverOptions.length > 0) && `volume-driver=${driver}`,
    ...driverOptions.map((option) => `volume-opt=${option}`),
  ];
  return ["--mount", csv(fields.flatMap((field) => field || []))];
}

const csv = (fields: string[]): string =>
  fields.map((field) => (/[,"]/.test(field) ? `"${field.replaceAll('"', '""')}"` : field)).join(",");
