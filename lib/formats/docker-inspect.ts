import { isDockerShaped } from "./docker/detect";
import { dockerLeaves } from "./docker/leaves";
import { parseDocker, readDocker } from "./docker/read";
import { dockerSchema } from "./docker/schema";
import type { Format } from "./format";

export const dockerInspect: Format = {
  matches: isDockerShaped,
  schema: dockerSchema,
  leaves: dockerLeaves,
  read: (source, warn) => [readDocker("docker-inspect", "docker", source, parseDocker(source, warn))],
};
