import { childOf, valueOf, type Outline } from "@/lib/parse/outline";
import type { JsonObject } from "@/lib/util/json";
import { object } from "../../common/fields";
import { listIn, selectorIn } from "../describe/fields";
import { requirementsOf, selectorSchema } from "../metadata";
import { defineKind } from "./kind";

export const networkPolicy = defineKind({
  name: "NetworkPolicy",
  fields: ["spec.podSelector"],
  described: { line: /^ +PodSelector:/m, read: describedPolicy },
  schema: { spec: object({ podSelector: selectorSchema }) },
  read: ({ spec }, base) => ({
    ...base,
    selector: requirementsOf(spec?.podSelector),
    at: { ...base.at, rules: "/0/spec" },
  }),
});

function describedPolicy(root: Outline, lines: string[]): JsonObject {
  const spec = childOf(root, "Spec");
  const isIsolated = lines.some((line) => line.includes("isolated for ingress"));
  const selector = valueOf(spec, "PodSelector") ?? "";
  // A selector with expressions would be taken for one that matches more than it does.
  if (/ (in|notin) \(|!/.test(selector)) return {};
  return {
    spec: {
      podSelector: { matchLabels: selectorIn(selector) ?? {} },
      policyTypes: listIn(valueOf(spec, "Policy Types")),
      ingress: isIsolated ? [] : [{}],
    },
  };
}
