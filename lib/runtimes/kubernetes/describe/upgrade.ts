import { isObject, type JsonObject } from "@/lib/util/json";
import { ownersOf } from "./read";

/** In envelope 1, a described Pod kept its owner as a line of text. */
export function upgradeDescribedPod(document: JsonObject): JsonObject {
  const { described, metadata } = document;
  if (!isObject(described) || !isObject(metadata)) return document;
  const { "Controlled By": controlledBy, ...rest } = described;
  const ownerReferences = ownersOf(typeof controlledBy === "string" ? controlledBy : undefined);
  return ownerReferences ? { ...document, metadata: { ...metadata, ownerReferences }, described: rest } : document;
}
