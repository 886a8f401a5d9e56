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
  return documents.flatMap((document) =>
    SPECS.map((path) => valueAt(document, ...path))
      .flatMap((spec) => [...listAt(spec, "initContainers"), ...listAt(spec, "containers")])
      .flatMap((container) => wordsIn(container, (name) => maps.get(keyOf(document, name)))),
  );
}

function wordsIn(container: Json, dataOf: (name: Json | undefined) => Json | undefined): string[][] {
  const known = new Map<string, string>();
  const expand = expander(known);
  const entries: string[] = [];
  const set = (name: string, value: Json | undefined, written?: Json): void => {
    if (typeof value !== "string") return;
    known.set(name, value);
    if (value !== written) entries.push(`${name}=${value}`);
  };
  for (const whole of listAt(container, "envFrom")) {
    const [data, prefix = ""] = [dataOf(valueAt(whole, "configMapRef", "name")), member(whole, "prefix")];
    for (const [key, value] of Object.entries(isObject(data) ? data : {}))
      set(`${String(prefix)}${key}`, value, prefix ? undefined : value);
  }
  for (const variable of listAt(container, "env")) {
    const [written, ref] = [member(variable, "value"), valueAt(variable, "valueFrom", "configMapKeyRef")];
    const value =
      typeof written === "string" ? expand(written) : member(dataOf(member(ref, "name")), String(member(ref, "key")));
    set(String(member(variable, "name")), value, written);
  }
  const argv = [...listAt(container, "command"), ...listAt(container, "args")].map(String);
  return [entries, argv.some((word) => word.includes("$(")) ? argv.map(expand) : []].filter(({ length }) => length > 0);
}
