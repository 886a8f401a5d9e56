import type { Base, Endpoints } from "@/lib/model/resource";
import type { Ref } from "@/lib/model/source";
import { childOf, entriesOf, valueOf, type Outline } from "@/lib/parse/outline";
import type { JsonObject } from "@/lib/util/json";
import * as z from "zod";
import { flag, list, object, texts } from "../../common/fields";
import { linesOf, listIn } from "../describe/fields";
import { defineKind } from "./kind";

function endpointsOf(
  base: Base<Endpoints["kind"]>,
  service: string,
  all: (isReady: boolean) => string[],
  at: Ref,
): Endpoints {
  const [ready, unready] = [all(true), all(false)];
  return {
    ...base,
    // A description shows no owner, and the name or a label always says it.
    owner: { kind: "Service", namespace: base.namespace, name: service, uid: null, at: base.at.name },
    ready,
    unready,
    summary: () => [`${ready.length} ready`, unready.length > 0 && `${unready.length} not ready`],
    at: { ...base.at, addresses: at },
  };
}

const addresses = list(z.object({ ip: z.string() }));

export const endpoints = defineKind({
  name: "Endpoints",
  fields: ["subsets"],
  described: { line: /^Subsets:/m, read: describedEndpoints },
  schema: { subsets: list(z.object({ addresses, notReadyAddresses: addresses })) },
  read({ subsets }, base) {
    const all = (isReady: boolean): string[] =>
      (subsets ?? [])
        .flatMap((subset) => subset[isReady ? "addresses" : "notReadyAddresses"] ?? [])
        .map(({ ip }) => ip);
    return endpointsOf(base, base.name, all, "/0/subsets");
  },
});

export const endpointSlice = defineKind({
  name: "EndpointSlice",
  fields: ["addressType"],
  described: { line: /^AddressType:/m, read: describedSlice },
  schema: { endpoints: list(z.object({ addresses: texts, conditions: object({ ready: flag }) })) },
  read({ endpoints }, base) {
    const all = (isReady: boolean): string[] =>
      (endpoints ?? []).flatMap(({ addresses, conditions }) =>
        (conditions?.ready ?? true) === isReady ? (addresses ?? []) : [],
      );
    return endpointsOf(base, base.labels["kubernetes.io/service-name"] ?? "", all, "/0/endpoints");
  },
});

function describedEndpoints(root: Outline): JsonObject {
  const addresses = (key: string): JsonObject[] =>
    entriesOf(childOf(root, "Subsets")).flatMap((line) =>
      line.key === key ? listIn(linesOf(line)[0]).map((ip) => ({ ip })) : [],
    );
  return { subsets: [{ addresses: addresses("Addresses"), notReadyAddresses: addresses("NotReadyAddresses") }] };
}

function describedSlice(root: Outline): JsonObject {
  return {
    endpoints: entriesOf(childOf(root, "Endpoints")).map((entry) => ({
      addresses: listIn(entry.value),
      conditions: { ready: valueOf(childOf(entry, "Conditions"), "Ready") !== "false" },
    })),
  };
}
