import { isCdiName } from "@/lib/model/settings";
import { capabilityNames } from "../common/values";
import type { Format } from "../runtime";
import { isDockerShaped, isPodman } from "./detect";
import { dockerInspect } from "./inspect";
import { dockerLeaves } from "./leaves";
import { readDocker, type Dialect } from "./read";
import type { DockerDocument } from "./schema";
import { PODMAN } from "./traits";
import { unreadSettings } from "./unread";

/** Podman records some requests only in the command that made the container, which ends in the container's own. */
function flagValues({ Config: config }: DockerDocument, flag: string): string[] {
  const all = config?.CreateCommand ?? [];
  const cmd = [config?.Cmd ?? []].flat();
  const own = all.length - cmd.length;
  const words = cmd.every((word, i) => word === all[own + i]) ? all.slice(0, own) : all;
  return words.flatMap((word, i) =>
    words[i - 1] === flag ? word : word.startsWith(`${flag}=`) ? word.slice(flag.length + 1) : [],
  );
}

const dialect: Dialect = {
  traits: PODMAN,
  head(container, { State: state, ImageName: imageName }) {
    container.at = { ...container.at, stoppedByUser: "/0/State/StoppedByUser" };
    if (state?.Healthcheck && !state.Health) container.at.health = "/0/State/Healthcheck/Status";
    if (imageName) [container.image, container.at.image] = [imageName, "/0/ImageName"];
  },
  // Podman repeats a one-word command in Args. A real `sh sh` has two words in Entrypoint and Cmd.
  command(command, { main }) {
    const configured = [main.Config?.Entrypoint, main.Config?.Cmd].flat().filter(Boolean);
    return command?.argv.length === 2 && command.argv[0] === command.argv[1] && configured.length < 2
      ? { ...command, argv: command.argv.slice(0, 1), at: command.at.slice(0, 1) }
      : command;
  },
  settings(settings, { main, host }) {
    if (main.BoundingCaps !== undefined) settings.capabilities = capabilityNames(main.BoundingCaps ?? []);
    const mac = flagValues(main, "--mac-address").at(-1);
    if (mac) settings.macAddress = mac.toLowerCase();
    const asked = flagValues(main, "--device");
    // Once it has started, the devices that a CDI name stands for are listed as if each had been asked for.
    if (asked.some(isCdiName)) settings.devices = asked;
    // Podman prints no sysctls, whatever was set.
    if (!host?.Sysctls) delete settings.sysctls;
    const logSize = host?.LogConfig?.Size;
    if (logSize && !/^(0|-1)B$/.test(logSize))
      settings.logOptions?.push(`max-size=${logSize.toLowerCase().replace(/b$/, "")}`);
  },
};

export const podman: Format = {
  ...dockerInspect,
  traits: [PODMAN],
  matches: (document) => isPodman(document) && isDockerShaped(document),
  read: (source, warn) => readDocker(dialect, source, warn),
  // Podman writes a swappiness of 0 where none is set.
  leaves: { ...dockerLeaves, unread: (container) => unreadSettings(container, (value) => value === 0) },
};
