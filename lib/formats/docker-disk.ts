import { dockerInspect } from "./docker-inspect";
import { isDockerShaped, isOnDisk } from "./docker/detect";
import { parseDocker, readDocker } from "./docker/read";
import type { Format } from "./format";

/** config.v2.json (config.json before Docker 1.10), with hostconfig.json as its second document if that was given. */
export const dockerDisk: Format = {
  ...dockerInspect,
  matches: (document) => isOnDisk(document) && isDockerShaped(document),
  read(source, warn) {
    const parsed = parseDocker(source, warn);
    const container = readDocker("docker-disk", "docker", source, parsed);
    container.at = { ...container.at, status: "/0/State/Running", platform: "/0/OS" };
    if (parsed.main.SeccompProfile !== undefined) container.at.seccomp = "/0/SeccompProfile";
    if (parsed.main.NoNewPrivileges !== undefined) container.at.noNewPrivileges = "/0/NoNewPrivileges";
    return [container];
  },
};
