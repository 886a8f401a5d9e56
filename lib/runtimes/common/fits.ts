import * as z from "zod";
import { isObject } from "@/lib/util/json";
import { memoised } from "@/lib/util/lazy";

type Test = (value: unknown) => boolean;

/**
 * Whether a value fits a schema. zod copies all that it checks, which takes longer than parsing the dump did, and its
 * own compiler needs `eval`. This tests the common kinds of schema in place, and asks zod about every other.
 */
export const fits = (schema: z.core.$ZodType, value: unknown): boolean => testOf(schema)(value);

const testOf = memoised((schema: z.core.$ZodType): Test => {
  const { def } = (schema as z.core.$ZodTypes)._zod;
  const askZod: Test = (value) => z.validate(schema, value);
  if (def.checks?.length || "format" in def || "coerce" in def) return askZod;
  switch (def.type) {
    case "custom":
      return (value) => Boolean(def.fn(value));
    case "string":
      return (value) => typeof value === "string";
    case "number":
      return Number.isFinite;
    case "boolean":
      return (value) => typeof value === "boolean";
    case "unknown":
      return () => true;
    case "optional": {
      const inner = (def.innerType as z.core.$ZodTypes)._zod.def;
      const test = testOf(inner.type === "nullable" ? inner.innerType : def.innerType);
      return inner.type === "nullable"
        ? (value) => value === undefined || value === null || test(value)
        : (value) => value === undefined || test(value);
    }
    case "union": {
      const tests = def.options.map(testOf);
      return "discriminator" in def ? askZod : (value) => tests.some((test) => test(value));
    }
    case "pipe": {
      const [first, second] = [testOf(def.in), testOf(def.out)];
      return def.in._zod.def.type === "custom" ? (value) => first(value) && second(value) : askZod;
    }
    case "array": {
      const test = testOf(def.element);
      return (value) => Array.isArray(value) && value.every(test);
    }
    case "record": {
      const [keyTest, test] = [testOf(def.keyType), testOf(def.valueType)];
      if (def.keyType._zod.values) return askZod;
      return (value) => isObject(value) && Object.keys(value).every((key) => keyTest(key) && test(value[key]));
    }
    case "object":
      return def.catchall ? askZod : objectTest(def.shape);
    default:
      return askZod;
  }
});

function objectTest(shape: z.core.$ZodShape): Test {
  const fields = Object.entries(shape).map(([key, field]) => ({
    key,
    test: testOf(field),
    isOptional: field._zod.optin !== undefined,
  }));
  return (value) => {
    if (!isObject(value)) return false;
    for (const { key, test, isOptional } of fields) {
      const field = value[key];
      if (field === undefined ? !isOptional : !test(field)) return false;
    }
    return true;
  };
}
