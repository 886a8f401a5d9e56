import fc from "fast-check";
import { expect, test } from "vitest";
import * as z from "zod";
import { jsonOf, podDocument, seeded } from "@/fixtures/helpers";
import { formatOf } from "../registry";
import { fits } from "./fits";

const pathsIn = (value, path = []) =>
  value && typeof value === "object"
    ? Object.keys(value).flatMap((key) => [[...path, key], ...pathsIn(value[key], [...path, key])])
    : [];

const ODD_VALUES = [
  undefined,
  null,
  true,
  1,
  1.5,
  2n ** 63n,
  "",
  "x",
  "12",
  [],
  ["x"],
  [1],
  [{}],
  {},
  { a: "x" },
  { a: {} },
];

test.each([
  ["Docker", jsonOf("captured/docker/kitchen-sink/inspect.json")[0]],
  ["a Pod", podDocument({ env: [{ name: "A", value: "b" }], ports: [{ containerPort: 80 }] }, { restartCount: 1 })],
])("the quick test agrees with zod on %s with one value changed", (_, document) => {
  const { schema } = formatOf(document);
  const answers = new Set();
  const odd = fc.constantFrom(...ODD_VALUES, JSON.parse('{"__proto__":1}'));
  const property = fc.property(fc.constantFrom(...pathsIn(document)), odd, (path, value) => {
    const changed = structuredClone(document);
    const parent = path.slice(0, -1).reduce((part, key) => part[key], changed);
    if (value === undefined && !Array.isArray(parent)) delete parent[path.at(-1)];
    else parent[path.at(-1)] = value;
    answers.add(fits(schema, changed));
    expect(fits(schema, changed)).toBe(z.safeParse(schema, changed).success);
  });
  fc.assert(property, seeded(1500));
  expect(answers.size).toBe(2);
});
