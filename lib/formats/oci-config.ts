import { blankContainer, type Container } from "@/lib/model/container";
import { NOISE, type Format } from "./format";
import { applyOciSpec, isOciSpec, OCI_MODELLED, OCI_VOLATILE, ociSpecSchema } from "./oci-spec";
import { validate } from "./validate";

export const ociConfig: Format = {
  matches: isOciSpec,
  schema: ociSpecSchema,
  read(source, warn) {
    const container = blankContainer("oci-config", "runc", source);
    applyOciSpec(container, validate(ociSpecSchema, source.documents[0] ?? {}, /^(ociVersion|process)$/, warn), "/0");
    nameFromLabels(container);
    return [container];
  },
  leaves: {
    of: ({ source }) => source.documents[0] ?? {},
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
