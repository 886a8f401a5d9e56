import { isObject, pointerSegment, valueAt, type JsonObject } from "@/lib/util/json";

const HOLDERS = [
  ["metadata"],
  ["spec", "template", "metadata"],
  ["spec", "jobTemplate", "spec", "template", "metadata"],
];
/** kubectl and other tools keep the whole manifest that they applied. */
const WHOLE_OBJECT = /^\s*\{.*"(data|spec)":/;

/** Annotations that hold a file, such as a snippet for nginx or a template for Vault, or a copy of their object. */
export const filesInAnnotations = (document: JsonObject): { at: string; label: string }[] =>
  HOLDERS.flatMap((path) => {
    const annotations = valueAt(document, ...path, "annotations");
    return Object.entries(isObject(annotations) ? annotations : {})
      .filter(([, value]) => typeof value === "string" && (value.trim().includes("\n") || WHOLE_OBJECT.test(value)))
      .map(([key]) => ({
        at: `/0/${path.join("/")}/annotations${pointerSegment(key)}`,
        label: `the annotation ${key}`,
      }));
  });
