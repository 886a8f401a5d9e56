import * as z from "zod";
import { isObject, setMember, type Json, type JsonObject } from "@/lib/util/json";

const fold = (key: string): string => key.toLowerCase().replaceAll("_", "");

/** A copy with the keys that the schema knows in the schema's spelling. Keys that are data, such as labels, stay. */
export function recase(schema: z.core.$ZodType, value: Json): Json {
  if (schema instanceof z.ZodOptional || schema instanceof z.ZodNullable) return recase(schema.unwrap(), value);
  if (schema instanceof z.ZodPipe) return recase(schema.out, value);
  if (schema instanceof z.ZodArray && Array.isArray(value)) return value.map((item) => recase(schema.element, item));
  if (!isObject(value) || !(schema instanceof z.ZodObject || schema instanceof z.ZodRecord)) return value;

  const copy: JsonObject = {};
  const fields = schema instanceof z.ZodObject ? Object.entries<z.core.$ZodType>(schema.shape) : [];
  for (const [key, item] of Object.entries(value)) {
    const known =
      fields.find(([name]) => name === key) ??
      fields.find(([name]) => fold(name) === fold(key) && !Object.hasOwn(value, name));
    const [name, field] = known ?? [key, schema instanceof z.ZodRecord ? schema.valueType : undefined];
    setMember(copy, name, field ? recase(field, item) : item);
  }
  return copy;
}
