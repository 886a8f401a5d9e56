import { capabilityNames } from "./common";
import { dockerInspect } from "./docker-inspect";
import { isDockerShaped, isPodman } from "./docker/detect";
import { parseDocker, readDocker } from "./docker/read";
import type { Format } from "./format";

export const podman: Format = {
  ...dockerInspect,
  matches: (document) => isPodman(document) && isDockerShaped(document),
  read(source, warn) {
    const parsed = parseDocker(source, warn);
    const { main, host } = parsed;
    const container = readDocker("podman-inspect", "podman", source, parsed);
    const { command, settings } = container;
    container.at = { ...container.at, stoppedByUser: "/0/State/StoppedByUser" };
    if (main.State?.Healthcheck && !main.State.Health) container.at.health = "/0/State/Healthcheck/Status";
    if (main.ImageName) {
      container.image = main.ImageName;
      container.at.image = "/0/ImageName";
    }
    if (main.BoundingCaps !== undefined) settings.capabilities = capabilityNames(main.BoundingCaps ?? []);
    // Podman prints no sysctls, whatever was set.
    if (!host?.Sysctls) delete settings.sysctls;
    const logSize = host?.LogConfig?.Size;
    if (logSize && !/^(0|-1)B$/.test(logSize))
      settings.logOptions?.push(`max-size=${logSize.toLowerCase().replace(/b$/, "")}`);

    // Podman repeats a one-word command in Args. A real `sh sh` has two words in Entrypoint and Cmd.
    const configured = [main.Config?.Entrypoint, main.Config?.Cmd].flat().filter(Boolean);
    if (command?.argv.length === 2 && command.argv[0] === command.argv[1] && configured.length < 2) {
      container.command = { ...command, argv: command.argv.slice(0, 1), at: command.at.slice(0, 1) };
    }
    return [container];
  },
};
