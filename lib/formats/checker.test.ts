import fc from "fast-check";
import { expect, test } from "vitest";
import { jsonOf, podDocument, seeded } from "@/fixtures/helpers";
import { checkerOf } from "./checker";
import { formatOf } from "./registry";

const placesIn = (node) =>
  node && typeof node === "object" ? Object.keys(node).flatMap((key) => [[node, key], ...placesIn(node[key])]) : [];

test.each([
  ["docker inspect", jsonOf("captured/docker/kitchen-sink/inspect.json")[0]],
  ["a Pod", podDocument({ env: [{ name: "A", value: "1" }], livenessProbe: { httpGet: { port: 80 } } })],
])("the checker agrees with zod on %s with any one value replaced", (_, document) => {
  const { schema } = formatOf(document);
  const answers = new Set();
  const property = fc.property(fc.nat(), fc.option(fc.jsonValue({ maxDepth: 2 }), { nil: undefined }), (n, value) => {
    const copy = structuredClone(document);
    const places = placesIn(copy);
    const [parent, key] = places[n % places.length];
    parent[key] = value;
    const changed = JSON.parse(JSON.stringify(copy));
    const { success } = schema.safeParse(changed);
    answers.add(success);
    expect(checkerOf(schema)(changed)).toBe(success);
  });
  fc.assert(property, seeded(1500));
  expect(answers.size).toBe(2);
});
