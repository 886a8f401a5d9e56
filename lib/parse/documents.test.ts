import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { seeded } from "@/fixtures/helpers";
import { Budget, LOCAL_LIMITS } from "@/lib/files/limits";
import { jsonDocuments } from "./json-documents";
import { parseYaml } from "./yaml-value";

const budget = () => new Budget(LOCAL_LIMITS);
const documentsIn = (text) => [...jsonDocuments(text, budget(), () => {})].map(({ document }) => document);

describe("JSON", () => {
  test("gives the same documents in one piece as it does behind a prompt", () => {
    const entry = fc.jsonValue({ maxDepth: 3 }).map((value) => ({ Id: "a", value }));
    const property = fc.property(fc.array(entry, { minLength: 1 }), fc.constantFrom(0, 4), (entries, indent) => {
      const text = JSON.stringify(entries, null, indent);
      expect(documentsIn(text)).toEqual(documentsIn(`$ docker inspect a\n${text}`));
    });
    fc.assert(property, seeded(200));
  });

  test("keeps every digit of a long number", () =>
    expect(documentsIn('[{"a":1},{"a":[-9223372036854775807]}]')).toEqual([{ a: 1 }, { a: [-9223372036854775807n] }]));
});

describe("YAML", () => {
  test.each([
    ["a list that closes at its key's depth", 'a:\n  b: [\n    "x",\n  ]\n', { a: { b: ["x"] } }],
    [
      "a program's own tags",
      "a: !override [1]\nb: !x {c: d}\ne: !!binary aGk=\n",
      { a: [1], b: { c: "d" }, e: "aGk=" },
    ],
    ["a merge", "x: &x {a: 1, b: 1}\ny:\n  <<: *x\n  b: 2\n", { x: { a: 1, b: 1 }, y: { a: 1, b: 2 } }],
    ["a key that is repeated", "a: 1\na: 2\n", { a: 2 }],
    ["a long number", "a: 9223372036854775807\n", { a: 9223372036854775807n }],
    ["a time and a yes, as text", "a: 2026-01-01T00:00:00Z\nb: yes\n", { a: "2026-01-01T00:00:00Z", b: "yes" }],
    ["control characters", "a\x07: b\x90c\n", { "a\x07": "b\x90c" }],
    ["other forbidden ones, beside an icon", "a: b\uffff\u{f0041}\n", { a: "b\uffff\u{f0041}" }],
    ["a file's mode", "a: [0644, 0o17, 0x1f, 0, 089]\n", { a: [420, 15, 31, 0, 89] }],
    ["fractions", "a: [-.5, 1.5, 1e3, 1e999]\n", { a: [-0.5, 1.5, 1000, "1e999"] }],
    ["a template that was not filled in", "a: {{ .Values.x }}\nb: {c: d}\n", { a: "{{ .Values.x }}", b: { c: "d" } }],
    ["a key named __proto__", "__proto__: {a: 1}\n", JSON.parse('{"__proto__":{"a":1}}')],
  ])("reads %s", (_, text, value) => expect(parseYaml(text, budget())).toEqual({ value }));

  test("says where it is broken", () =>
    expect(parseYaml("a: 1\nb: *c\n", budget())).toMatchObject({
      fault: { line: 2, isOfSyntax: false, cause: 'unidentified alias "c"' },
    }));
});
