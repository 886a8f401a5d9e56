import * as z from "zod";
import { flag, instantOf, list, object, scalar, text, textMap, time } from "../../common/fields";
import { conditionsSchema, NAME_AT, quantitiesOf } from "../metadata";
import { objectFormat } from "./object-format";

export const clusterNode = objectFormat(
  ["Node"],
  {
    spec: object({ unschedulable: flag, taints: list(z.object({ key: z.string(), value: scalar, effect: text })) }),
    status: object({
      allocatable: textMap,
      conditions: conditionsSchema,
      addresses: list(z.object({ address: z.string() })),
      nodeInfo: object({
        architecture: text,
        kubeletVersion: text,
        containerRuntimeVersion: text,
        kernelVersion: text,
      }),
    }),
    described: object({ requests: textMap, renewTime: time }),
  },
  ({ spec, status, described }, base) => ({
    ...base,
    isCordoned: spec?.unschedulable === true,
    taints: (spec?.taints ?? []).map(({ key, value, effect }) => ({
      key,
      value: String(value ?? ""),
      effect: effect ?? "",
    })),
    allocatable: quantitiesOf(status?.allocatable),
    requested: described?.requests ? quantitiesOf(described.requests) : null,
    addresses: (status?.addresses ?? []).map(({ address }) => address),
    architecture: status?.nodeInfo?.architecture ?? null,
    versions: {
      kubelet: status?.nodeInfo?.kubeletVersion ?? null,
      runtime: status?.nodeInfo?.containerRuntimeVersion ?? null,
      kernel: status?.nodeInfo?.kernelVersion ?? null,
    },
    heartbeat: instantOf(
      described?.renewTime ?? status?.conditions?.find(({ type }) => type === "Ready")?.lastHeartbeatTime,
    ),
    at: {
      name: NAME_AT,
      labels: "/0/metadata/labels",
      taints: "/0/spec/taints",
      unschedulable: "/0/spec/unschedulable",
      allocatable: "/0/status/allocatable",
      architecture: "/0/status/nodeInfo/architecture",
    },
  }),
);
