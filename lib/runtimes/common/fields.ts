import * as z from "zod";
import { parseInstant, type Instant } from "@/lib/util/time";
import type { Bytes } from "@/lib/util/units";

// In a browser zod's probe for `eval` would break the content security policy.
z.config({ jitless: true });

/** Go writes null for an empty list or map, and people trim dumps, so every field may be null or missing. */
export const object = <Shape extends z.ZodRawShape>(shape: Shape) => z.object(shape).nullish();
export const list = <Item extends z.ZodType>(item: Item) => z.array(item).nullish();

/** zod's record passes over a key named `__proto__`, whose value would then be read unchecked. */
const lacksProtoKey = z.custom(
  (value) => !Object.hasOwn(Object(value), "__proto__"),
  "expected no key named __proto__",
);
export const map = <Item extends z.ZodType>(item: Item) => lacksProtoKey.pipe(z.record(z.string(), item)).nullish();

export const text = z.string().nullish();
export const texts = list(z.string());
export const flag = z.boolean().nullish();

const isInteger = (value: unknown): boolean =>
  Number.isInteger(value) || typeof value === "bigint" || (typeof value === "string" && /^-?\d{1,20}$/.test(value));

/** The CRI writes 64-bit integers as strings. Read it with `numberOf` or `bytesOf`. */
export const integer = z.custom<number | bigint | string>(isInteger, "expected a whole number").nullish();
export type Integer = z.infer<typeof integer>;

/** YAML turns `version: 1.0` into a number. */
export const scalar = z
  .custom<string | number | bigint | boolean>((value) => typeof value !== "object", "expected text")
  .nullish();

/** A map of text, such as labels, where any key is data. */
export const textMap = z
  .custom<Record<string, z.infer<typeof scalar>>>(
    (value) =>
      typeof value === "object" &&
      !Array.isArray(value) &&
      Object.values(value ?? {}).every((item) => item === null || typeof item !== "object"),
    "expected a map of text values",
  )
  .nullish();
export type TextMap = z.infer<typeof textMap>;

/** Read it with `instantOf`. */
export const time = z
  .custom<string>(
    (value) => typeof value === "string" && parseInstant(value) !== undefined,
    "expected a time such as 2026-04-08T08:25:24Z",
  )
  .nullish();

export function instantOf(value: string | null | undefined): Instant | null {
  return parseInstant(value ?? "") ?? null;
}

export function numberOf(value: Integer): number | undefined {
  return value === null || value === undefined ? undefined : Number(value);
}

export function bytesOf(value: Integer): Bytes | undefined {
  const number = numberOf(value);
  return value === null || value === undefined || Number.isSafeInteger(number) ? number : BigInt(value);
}

/** A list that is there but null is empty; one that is missing is not recorded. */
export function recorded<Item>(items: Item[] | null | undefined): Item[] | undefined {
  return items === null ? [] : items;
}

export function pairsOf(values: TextMap): string[] {
  return values ? Object.entries(values).map(([key, value]) => `${key}=${value ?? ""}`) : [];
}
