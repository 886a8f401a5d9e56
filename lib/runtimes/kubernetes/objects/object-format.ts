import * as z from "zod";
import type { Base, Resource } from "@/lib/model/resource";
import { hasAny, valueAt } from "@/lib/util/json";
import { NO_CORE_FIELDS, validate } from "../../common/validate";
import type { ResourceFormat } from "../../runtime";
import { kindOf } from "../kinds";
import { baseOf, conditionsSchema, metadataSchema, type Metadata } from "../metadata";

/** The format of one or more kinds of Kubernetes object. `shape` has the fields that are read beside `metadata`. */
export function objectFormat<Shape extends z.ZodRawShape, Kind extends string>(
  kinds: readonly Kind[],
  shape: Shape,
  read: (object: z.infer<z.ZodObject<Shape>> & { metadata: Metadata }, base: Omit<Base<Kind>, "at">) => Resource,
): ResourceFormat {
  const schema = z.object({ ...shape, metadata: metadataSchema });
  return {
    matches: (document) => hasAny(document.metadata, "name") && kinds.includes(kindOf(document) as Kind),
    read(source, warn) {
      const [document = {}] = source.documents;
      const valid = validate(schema, document, NO_CORE_FIELDS, warn) as Parameters<typeof read>[0];
      const conditions = conditionsSchema.safeParse(valueAt(document, "status", "conditions")).data;
      return read(valid, { kind: kindOf(document) as Kind, ...baseOf(source, valid.metadata, conditions) });
    },
  };
}
