import * as z from "zod";
import type { KeyValues } from "@/lib/model/resource";
import { isObject, pointerSegment, type Json, type JsonObject } from "@/lib/util/json";
import { object, textMap } from "../../common/fields";
import type { ResourceFormat } from "../../runtime";
import { labelMap, NAME_AT } from "../metadata";
import { objectFormat } from "./object-format";

const withoutValues = (...maps: (Json | undefined)[]): JsonObject =>
  Object.fromEntries(maps.flatMap((values) => (isObject(values) ? Object.keys(values) : [])).map((key) => [key, null]));

function keyValues(kind: KeyValues["kind"]): ResourceFormat {
  return objectFormat([kind], { data: textMap, binaryData: textMap }, (maps, base) => ({
    ...base,
    entries: (["data", "binaryData"] as const).flatMap((name) =>
      Object.entries(maps[name] ?? {}).map(([key, value]) => ({
        key,
        value: value === null ? null : String(value),
        at: `/0/${name}${pointerSegment(key)}`,
      })),
    ),
    at: { name: NAME_AT, data: "/0/data" },
  }));
}

export const configMap: ResourceFormat = {
  ...keyValues("ConfigMap"),
  // Nothing can look for secrets in binary data, which is often a key store.
  strip: (document) =>
    document.binaryData ? { ...document, binaryData: withoutValues(document.binaryData) } : document,
};

export const secret: ResourceFormat = {
  ...keyValues("Secret"),
  // Only what is named here is kept. Several tools repeat the values in an annotation of their own.
  strip({ metadata, type = null, data, stringData }) {
    const kept = ["name", "namespace", "uid", "creationTimestamp", "labels", "ownerReferences"];
    const identity = Object.entries(isObject(metadata) ? metadata : {}).filter(([key]) => kept.includes(key));
    return {
      apiVersion: "v1",
      kind: "Secret",
      metadata: Object.fromEntries(identity),
      type,
      data: withoutValues(data, stringData),
    };
  },
};

export const serviceAccount = objectFormat(["ServiceAccount"], {}, (_, base) => ({ ...base, at: { name: NAME_AT } }));

export const quota = objectFormat(
  ["ResourceQuota"],
  { status: object({ hard: textMap, used: textMap }) },
  ({ status }, base) => ({
    ...base,
    limits: Object.entries(labelMap(status?.hard)).map(([resource, hard]) => ({
      resource,
      hard,
      used: labelMap(status?.used)[resource] ?? null,
      at: ["hard", "used"].map((side) => `/0/status/${side}${pointerSegment(resource)}`),
    })),
    at: { name: NAME_AT },
  }),
);
