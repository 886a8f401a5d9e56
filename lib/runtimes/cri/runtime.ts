import { valueAt } from "@/lib/util/json";
import { asFragment } from "../common/fragments";
import type { Runtime } from "../runtime";
import { crictl, criStateOf } from "./crictl";

export const cri: Runtime = {
  formats: [crictl],
  recognisers: [(found) => asFragment(found, crictl.matches({ status: found.document }) && { status: found.document })],
  yamlStart: (text) => text.search(/^ *info: *$/m),
  refuseDocument(document) {
    if (criStateOf(document).startsWith("SANDBOX_"))
      return "This is `crictl inspectp`, which describes a Pod's sandbox. Run `crictl inspect $(crictl ps -aq --pod POD_ID)`.";
    if (valueAt(document, "status", "repoTags") !== undefined)
      return "This is `crictl inspecti`, which describes an image. Run `crictl inspect CONTAINER_ID`.";
  },
  nearMisses: [
    {
      pattern: /^ID: \w+\n(?:\w+: .*\n){0,3}State: CONTAINER_/m,
      code: "not-a-container",
      message:
        "This is `crictl inspect -o table`, which has no configuration. Run `crictl inspect -o json CONTAINER_ID`.",
      looksLikeDocument: true,
    },
  ],
  secretPlaces: { envLists: ["envs"] },
};
