import { labelValue, parseEmbedded } from "./common";
import { dockerInspect } from "./docker-inspect";
import { isDockerShaped, isNerdctl } from "./docker/detect";
import { parseDocker, readDocker } from "./docker/read";
import type { Format } from "./format";

export const nerdctl: Format = {
  ...dockerInspect,
  matches: (document) => isNerdctl(document) && isDockerShaped(document),
  read(source, warn) {
    const parsed = parseDocker(source, warn);
    const container = readDocker("nerdctl-inspect", "nerdctl", source, parsed);
    const { settings, labels, networks } = container;
    container.image = parsed.main.Image || container.image;
    container.imageId = null;
    container.at = { ...container.at, image: "/0/Image" };

    // Docker leaves these out when they hold the default. nerdctl leaves them out always.
    settings.stopSignal = labelValue(labels, "io.containerd.image.config.stop-signal");
    if (parsed.main.Config?.StopTimeout === undefined) delete settings.stopTimeout;
    if (!settings.healthTest?.length) delete settings.healthTest;
    if (parsed.host?.Init === undefined) delete settings.init;

    // Endpoints are keyed by interface (`unknown-eth0`); the names are in a label, in the same order.
    const names = parseEmbedded(labelValue(labels, "nerdctl/networks"));
    if (!Array.isArray(names)) return [container];
    if (typeof names[0] === "string") settings.networkMode ??= names[0];
    for (const network of networks ?? []) {
      const name = names[Number(/^unknown-eth(\d+)$/.exec(network.name)?.[1])];
      if (typeof name === "string") network.name = name;
    }
    return [container];
  },
};
