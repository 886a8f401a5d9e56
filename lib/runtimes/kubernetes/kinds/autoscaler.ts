import { valueOf } from "@/lib/parse/outline";
import { integer, object, text } from "../../common/fields";
import { compact, conditionsIn, integerOf } from "../describe/fields";
import { defineKind, otherObject } from "./kind";

export const autoscaler = defineKind({
  name: "HorizontalPodAutoscaler",
  fields: ["spec.scaleTargetRef"],
  described: {
    line: /^Max replicas:/m,
    read(root) {
      const [kind, name] = valueOf(root, "Reference")?.split("/") ?? [];
      const [minReplicas, maxReplicas] = ["Min", "Max"].map((end) => integerOf(valueOf(root, `${end} replicas`)));
      return {
        spec: compact({ scaleTargetRef: compact({ kind, name }), minReplicas, maxReplicas }),
        status: { conditions: conditionsIn(root) },
      };
    },
  },
  schema: {
    spec: object({ scaleTargetRef: object({ kind: text, name: text }), minReplicas: integer, maxReplicas: integer }),
  },
  read({ spec }, base) {
    const { kind, name } = spec?.scaleTargetRef ?? {};
    return otherObject(base, {
      summary: () => [
        name && `${kind} ${name}`,
        spec?.maxReplicas ? `${spec.minReplicas ?? 1} to ${spec.maxReplicas} replicas` : null,
      ],
      links: () =>
        kind && name ? [{ type: "scales", kind, namespace: base.namespace, name, at: "/0/spec/scaleTargetRef" }] : [],
    });
  },
});
