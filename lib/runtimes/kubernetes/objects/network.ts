import * as z from "zod";
import { flag, integer, list, object, scalar, text, textMap, texts } from "../../common/fields";
import { labelMap, NAME_AT, requirementsOf, selectorSchema } from "../metadata";
import { objectFormat } from "./object-format";

export const service = objectFormat(
  ["Service"],
  {
    spec: object({
      type: text,
      clusterIP: text,
      externalName: text,
      publishNotReadyAddresses: flag,
      selector: textMap,
      ports: list(z.object({ name: text, port: integer, targetPort: scalar, protocol: text })),
    }),
  },
  ({ spec }, base) => ({
    ...base,
    type: spec?.type ?? "ClusterIP",
    addresses: spec?.clusterIP && spec.clusterIP !== "None" ? [spec.clusterIP] : [],
    servesUnready: spec?.publishNotReadyAddresses === true,
    isHeadless: spec?.clusterIP === "None",
    externalName: spec?.externalName || null,
    selector: Object.keys(spec?.selector ?? {}).length > 0 ? labelMap(spec?.selector) : null,
    ports: (spec?.ports ?? []).map(({ name, port, targetPort, protocol }, i) => ({
      name: name || null,
      port: Number(port),
      target: String(targetPort || port),
      protocol: (protocol ?? "tcp").toLowerCase(),
      at: `/0/spec/ports/${i}`,
    })),
    at: { name: NAME_AT, selector: "/0/spec/selector", ports: "/0/spec/ports" },
  }),
);

const addresses = list(z.object({ ip: z.string() }));

export const endpoints = objectFormat(
  ["Endpoints"],
  { subsets: list(z.object({ addresses, notReadyAddresses: addresses })) },
  ({ subsets }, base) => {
    const all = (key: "addresses" | "notReadyAddresses"): string[] =>
      (subsets ?? []).flatMap((subset) => subset[key] ?? []).map(({ ip }) => ip);
    return {
      ...base,
      service: base.name,
      ready: all("addresses"),
      unready: all("notReadyAddresses"),
      at: { name: NAME_AT, addresses: "/0/subsets" },
    };
  },
);

export const endpointSlice = objectFormat(
  ["EndpointSlice"],
  { endpoints: list(z.object({ addresses: texts, conditions: object({ ready: flag }) })) },
  ({ endpoints }, base) => {
    const all = (isReady: boolean): string[] =>
      (endpoints ?? []).flatMap(({ addresses, conditions }) =>
        (conditions?.ready ?? true) === isReady ? (addresses ?? []) : [],
      );
    // The label says it too, and a description shows no owner.
    return {
      ...base,
      owner: null,
      service: base.labels["kubernetes.io/service-name"] ?? "",
      ready: all(true),
      unready: all(false),
      at: { name: NAME_AT, addresses: "/0/endpoints" },
    };
  },
);

export const networkPolicy = objectFormat(
  ["NetworkPolicy"],
  { spec: object({ podSelector: selectorSchema }) },
  ({ spec }, base) => ({
    ...base,
    selector: requirementsOf(spec?.podSelector),
    at: { name: NAME_AT, rules: "/0/spec" },
  }),
);
