import type { Runtime } from "../runtime";
import { ociConfig } from "./config";
import { ctr } from "./ctr";

/** A bundle's configuration, alone or in containerd's record. */
export const oci: Runtime = {
  formats: [ociConfig, ctr],
  refuseDocument: (_, has) =>
    has("ociVersion", "bundle")
      ? "This is `runc state`, which has no configuration. Use the config.json in the bundle folder that it names."
      : undefined,
};
