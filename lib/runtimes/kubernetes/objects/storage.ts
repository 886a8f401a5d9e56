import * as z from "zod";
import { hasAny } from "@/lib/util/json";
import { object, text, textMap, texts, type TextMap } from "../../common/fields";
import { NAME_AT, quantitiesOf, requirementsOf, selectorSchema } from "../metadata";
import { objectFormat } from "./object-format";

const common = { storageClassName: text, accessModes: texts, volumeMode: text };
const status = object({ phase: text });
const AT = {
  name: NAME_AT,
  phase: "/0/status/phase",
  storageClass: "/0/spec/storageClassName",
  accessModes: "/0/spec/accessModes",
};

function storageOf(
  spec: z.infer<z.ZodObject<typeof common>> | null | undefined,
  phase: string | null | undefined,
  sizes: TextMap,
) {
  return {
    phase: phase ?? null,
    storageClass: spec?.storageClassName ?? "",
    size: quantitiesOf(sizes).storage ?? null,
    accessModes: spec?.accessModes ?? [],
    volumeMode: spec?.volumeMode ?? "Filesystem",
  };
}

export const claim = objectFormat(
  ["PersistentVolumeClaim"],
  {
    spec: object({ ...common, volumeName: text, selector: selectorSchema, resources: object({ requests: textMap }) }),
    status,
  },
  ({ spec, status }, base) => ({
    ...base,
    ...storageOf(spec, status?.phase, spec?.resources?.requests),
    volume: spec?.volumeName || null,
    selector: hasAny(base.source.documents[0], "described") ? null : requirementsOf(spec?.selector),
    at: { ...AT, size: "/0/spec/resources/requests/storage", partner: "/0/spec/volumeName" },
  }),
);

export const persistentVolume = objectFormat(
  ["PersistentVolume"],
  { spec: object({ ...common, capacity: textMap, claimRef: object({ namespace: text, name: text }) }), status },
  ({ spec, status }, base) => ({
    ...base,
    ...storageOf(spec, status?.phase, spec?.capacity),
    claim: spec?.claimRef?.name
      ? { kind: "PersistentVolumeClaim", namespace: spec.claimRef.namespace ?? null, name: spec.claimRef.name }
      : null,
    at: { ...AT, size: "/0/spec/capacity/storage", partner: "/0/spec/claimRef" },
  }),
);

export const storageClass = objectFormat(["StorageClass"], { provisioner: text }, ({ provisioner }, base) => ({
  ...base,
  provisioner: provisioner ?? null,
  at: { name: NAME_AT, provisioner: "/0/provisioner" },
}));
