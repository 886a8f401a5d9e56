import * as z from "zod";
import { isObject } from "@/lib/model/json";

type Checker = (value: unknown) => boolean;

const checkers = new Map<z.core.$ZodType, Checker>();

/**
 * Whether parsed JSON fits a schema, as zod would answer. zod is quick only with generated code, which the content
 * security policy forbids, so the plain kinds of schema become closures here and the rest are left to it.
 */
export function checkerOf(schema: z.core.$ZodType): Checker {
  const checker = checkers.get(schema) ?? plainChecker(schema) ?? ((value) => z.validate(schema, value));
  checkers.set(schema, checker);
  return checker;
}

function plainChecker(schema: z.core.$ZodType): Checker | undefined {
  const { def } = (schema as z.core.$ZodTypes)._zod;
  if (def.checks?.length) return undefined;
  switch (def.type) {
    case "string":
      return "format" in def ? undefined : (value) => typeof value === "string";
    case "boolean":
      return (value) => typeof value === "boolean";
    case "custom":
      return (value) => Boolean(def.fn(value));
    case "optional": {
      const inner = checkerOf(def.innerType);
      return (value) => value === undefined || inner(value);
    }
    case "nullable": {
      const inner = checkerOf(def.innerType);
      return (value) => value === null || inner(value);
    }
    case "union": {
      const options = def.options.map(checkerOf);
      return (value) => options.some((fits) => fits(value));
    }
    case "pipe": {
      const [first, second] = [checkerOf(def.in), checkerOf(def.out)];
      return (value) => first(value) && second(value);
    }
    case "array": {
      const item = checkerOf(def.element);
      return (value) => Array.isArray(value) && value.every(item);
    }
    case "record": {
      const [key, item] = [checkerOf(def.keyType), checkerOf(def.valueType)];
      return (value) => isObject(value) && Object.keys(value).every((name) => key(name) && item(value[name]));
    }
    case "object": {
      if (def.catchall) return undefined;
      const fields = Object.entries(def.shape).map(([name, field]) => ({ name, fits: checkerOf(field) }));
      return (value) => isObject(value) && fields.every(({ name, fits }) => fits(value[name]));
    }
  }
}
