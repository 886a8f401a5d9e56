import { isObject, type Json, type JsonObject } from "@/lib/util/json";
import { compact, ownersOf } from "./fields";
import { placementOf } from "./pod";

/** In envelope 1, a described Pod kept its owner, account, node selector and tolerations as lines of text. */
export function upgradeDescribedPod(document: JsonObject): JsonObject {
  const { described, metadata, spec } = document;
  if (!isObject(described) || !isObject(metadata) || !isObject(spec)) return document;
  const {
    "Controlled By": owner,
    "Service Account": account,
    "Node-Selectors": selectors,
    Tolerations: tolerations,
    ...rest
  } = described;
  const linesIn = (value: Json | undefined): string[] =>
    typeof value === "string" && value !== "<none>" ? value.split("\n").map((line) => line.trim()) : [];
  return {
    ...document,
    metadata: compact({ ...metadata, ownerReferences: ownersOf(linesIn(owner)[0]) }),
    spec: { ...spec, ...placementOf(linesIn(account)[0], linesIn(selectors), linesIn(tolerations)) },
    described: rest,
  };
}
