import type { KeyValues } from "@/lib/model/resource";
import { isObject, pointerSegment, stringify, type Json, type JsonObject } from "@/lib/util/json";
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

/** Several tools repeat an object's values in an annotation of their own, so only these fields are safe. */
function identityIn(metadata: Json | undefined): JsonObject {
  const kept = ["name", "namespace", "uid", "creationTimestamp", "labels", "ownerReferences"];
  return Object.fromEntries(Object.entries(isObject(metadata) ? metadata : {}).filter(([key]) => kept.includes(key)));
}

/** Nothing can look for secrets in binary data, which is often a key store. */
function withoutBinaryData(document: JsonObject): JsonObject {
  const { metadata, binaryData } = document;
  const stripped = { ...document };
  if (binaryData) stripped.binaryData = withoutValues(binaryData);
  if (isObject(metadata) && isObject(metadata.annotations)) {
    const others = Object.entries(metadata.annotations).filter(([, value]) => !stringify(value).includes("binaryData"));
    stripped.metadata = { ...metadata, annotations: Object.fromEntries(others) };
  }
  return stripped;
}

export const configMap: ResourceFormat = {
  ...keyValues("ConfigMap"),
  // One that does not say its kind may as well be a Secret.
  strip: (document) =>
    document.kind === "ConfigMap"
      ? withoutBinaryData(document)
      : { metadata: identityIn(document.metadata), data: withoutValues(document.data, document.binaryData) },
};

const textsOf = (values: Json | undefined): [string, string][] =>
  Object.entries(isObject(values) ? values : {}).filter(
    (entry): entry is [string, string] => typeof entry[1] === "string",
  );

/** People also write the plain value where base64 belongs. */
function decoded(base64: string): string {
  try {
    return new TextDecoder().decode(Uint8Array.from(atob(base64), (character) => character.charCodeAt(0)));
  } catch {
    return base64;
  }
}

export const secret: ResourceFormat = {
  ...keyValues("Secret"),
  strip: ({ metadata, type = null, data, stringData }) => ({
    apiVersion: "v1",
    kind: "Secret",
    metadata: identityIn(metadata),
    type,
    data: withoutValues(data, stringData),
  }),
  secretValues: ({ data, stringData }) => [
    ...textsOf(data).map(([key, value]): [string, string] => [key, decoded(value)]),
    ...textsOf(stringData),
  ],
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
