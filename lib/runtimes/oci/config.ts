import { blankContainer, type Container } from "@/lib/model/container";
import type { Traits } from "@/lib/model/traits";
import { NOISE } from "../common/leaves";
import { usualStep } from "../common/steps";
import { validate } from "../common/validate";
import { applyWorkload } from "../common/workload";
import type { Format } from "../runtime";
import { applyOciSpec, isOciSpec, OCI_MODELLED, OCI_VOLATILE, ociSpecSchema } from "./spec";

const TRAITS: Traits = {
  format: "oci-config",
  label: "OCI config.json",
  tool: "runc",
  engine: "the runtime",
  runWith: "docker",
  listsDefaults: true,
  isBareSpec: true,
};

export const ociConfig: Format = {
  traits: [TRAITS],
  matches: isOciSpec,
  schema: ociSpecSchema,
  read(source, warn) {
    const container = blankContainer(TRAITS, source);
    applyOciSpec(container, validate(ociSpecSchema, source.documents[0] ?? {}, /^(ociVersion|process)$/, warn), "/0");
    nameFromLabels(container);
    applyWorkload(container);
    return { containers: [container] };
  },
  nextStep: (container, step) =>
    step.do === "inspect"
      ? { command: "sudo runc list", purpose: "Get its state" }
      : usualStep(container, step, { tool: "nerdctl", unit: "containerd" }),
  leaves: {
    of: ({ source }) => source.documents[0] ?? {},
    parts: [],
    modelled: new RegExp(`^(${OCI_MODELLED})(\\.|$)`),
    volatile: [[new RegExp(`^(${OCI_VOLATILE})(\\.|$)`), NOISE.path]],
    unordered: /^process\.(env|capabilities)/,
  },
};

/** Neither a bundle nor containerd has a name for a container, but the tools above them leave one in a label. */
export function nameFromLabels(container: Container): void {
  const find = (...names: string[]) => container.labels?.find((label) => names.includes(label.name));
  const name = find("io.kubernetes.cri.container-name", "io.kubernetes.container.name", "nerdctl/name");
  const image = find("io.kubernetes.cri.image-name", "io.kubernetes.cri-o.ImageName");
  if (name) [container.name, container.at.name] = [name.value, name.at];
  if (image && !container.image) [container.image, container.at.image] = [image.value, image.at];
}
