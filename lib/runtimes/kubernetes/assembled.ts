import { isObject, member, valueAt, type Json, type JsonObject } from "@/lib/util/json";
import { expander } from "../common/expansion";

const SPECS = [["spec"], ["spec", "template", "spec"], ["spec", "jobTemplate", "spec", "template", "spec"]];

const listAt = (value: Json | undefined, key: string): Json[] => {
  const list = member(value, key);
  return Array.isArray(list) ? list : [];
};

/** The variables and command lines that the kubelet puts together from ConfigMaps and other variables. */
export function assembledWords(documents: JsonObject[]): string[][] {
  const keyOf = (document: JsonObject, name: Json | undefined): string =>
    `${String(valueAt(document, "metadata", "namespace"))}/${String(name)}`;
  const maps = new Map(
    documents
      .filter(({ kind }) => kind === "ConfigMap")
      .map((map) => [keyOf(map, valueAt(map, "metadata", "name")), map.data]),
  );
  // By their ConfigMap and prefix, since thousands of Pods may import the same.
  const prefixed = new Map<string, string[]>();
  const words = documents.flatMap((document) =>
    SPECS.map((path) => valueAt(document, ...path))
      .flatMap((spec) => [...listAt(spec, "initContainers"), ...listAt(spec, "containers")])
      .flatMap((container) => {
        const imports = listAt(container, "envFrom").map((whole) => {
          const key = keyOf(document, valueAt(whole, "configMapRef", "name"));
          const [data, prefix] = [maps.get(key), String(member(whole, "prefix") ?? "")];
          if (prefix && isObject(data) && !prefixed.has(`${key} ${prefix}`))
            prefixed.set(
              `${key} ${prefix}`,
              Object.entries(data).map(([name, value]) => `${prefix}${name}=${String(value ?? "")}`),
            );
          return { data, prefix };
        });
        return wordsIn(container, imports, (name) => maps.get(keyOf(document, name)));
      }),
  );
  return [...prefixed.values(), ...words];
}

function wordsIn(
  container: Json,
  imports: { data: Json | undefined; prefix: string }[],
  dataOf: (name: Json | undefined) => Json | undefined,
): string[][] {
  const known = new Map<string, string>();
  const imported = (name: string): string | undefined =>
    imports
      .map(({ data, prefix }) => (name.startsWith(prefix) ? member(data, name.slice(prefix.length)) : undefined))
      .findLast((value) => typeof value === "string");
  const expand = expander({ get: (name) => known.get(name) ?? imported(name) });
  const entries: string[] = [];
  const set = (name: string, value: Json | undefined, written?: Json): void => {
    if (typeof value !== "string") return;
    known.set(name, value);
    if (value !== written) entries.push(`${name}=${value}`);
  };
  for (const variable of listAt(container, "env")) {
    const [written, ref] = [member(variable, "value"), valueAt(variable, "valueFrom", "configMapKeyRef")];
    const value =
      typeof written === "string" ? expand(written) : member(dataOf(member(ref, "name")), String(member(ref, "key")));
    set(String(member(variable, "name")), value, written);
  }
  const argv = [...listAt(container, "command"), ...listAt(container, "args")].map(String);
  return [entries, argv.some((word) => word.includes("$(")) ? argv.map(expand) : []].filter(({ length }) => length > 0);
}
