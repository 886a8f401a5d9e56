import { hasAny } from "@/lib/util/json";
import { READ_LOG, shellArgument } from "../common/steps";
import type { Format } from "../runtime";
import { isDockerShaped, isHostConfig, isOnDisk } from "./detect";
import { dockerInspect } from "./inspect";
import { readDocker, type Dialect } from "./read";
import { dockerStep } from "./steps";
import { DOCKER_ON_DISK } from "./traits";

const dialect: Dialect = {
  traits: DOCKER_ON_DISK,
  head(container, head) {
    container.at = { ...container.at, status: "/0/State/Running", platform: "/0/OS" };
    if (hasAny(head, "SeccompProfile")) container.at.seccomp = "/0/SeccompProfile";
    if (hasAny(head, "NoNewPrivileges")) container.at.noNewPrivileges = "/0/NoNewPrivileges";
  },
};

/** config.v2.json (config.json before Docker 1.10), with hostconfig.json as its second document if that was given. */
export const dockerDisk: Format = {
  ...dockerInspect,
  traits: [DOCKER_ON_DISK],
  matches: (document) => isOnDisk(document) && isDockerShaped(document),
  isFragment: undefined,
  read: (source, warn) => readDocker(dialect, source, warn),
  documentNames: ["config.v2.json", "hostconfig.json"],
  nextStep(container, step) {
    // Whoever has only the file on disk may have no engine to ask.
    if (step.do === "logs" && container.logPath)
      return { command: `sudo tail -n 200 ${shellArgument(container.logPath, "LOG")}`, purpose: READ_LOG };
    const usual = dockerStep(container, step);
    return step.do === "fuller-dump" && !container.source.documents.some(isHostConfig)
      ? {
          ...usual,
          purpose: "config.v2.json alone does not have it. Drop it together with the hostconfig.json beside it, or run",
        }
      : usual;
  },
  gapIn: ({ source }, list) =>
    list === "mounts" && !source.cutAt
      ? "Mounts made with `--tmpfs` are not recorded here. They are in hostconfig.json."
      : undefined,
};
