import { childOf, entriesOf, valueOf, type Outline } from "@/lib/parse/outline";
import type { JsonObject } from "@/lib/util/json";
import * as z from "zod";
import { flag, instantOf, list, object, scalar, text, textMap, time } from "../../common/fields";
import { compact, conditionsIn, linesOf, mapIn, timeOf } from "../describe/fields";
import { taintOf } from "../describe/pod";
import { conditionsSchema, NAME_AT, quantitiesOf } from "../metadata";
import { defineKind } from "./kind";

export const clusterNode = defineKind({
  name: "Node",
  fields: ["status.nodeInfo"],
  described: { line: /^(Unschedulable|System Info):/m, read: describedNode },
  schema: {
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
  read: ({ spec, status, described }, base) => ({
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
    summary() {
      const ready = base.conditions.find(({ type }) => type === "Ready");
      return [
        ready && (ready.status === "True" ? "Ready" : "Not ready"),
        spec?.unschedulable && "cordoned",
        status?.nodeInfo?.kubeletVersion,
      ];
    },
    at: {
      name: NAME_AT,
      labels: "/0/metadata/labels",
      taints: "/0/spec/taints",
      unschedulable: "/0/spec/unschedulable",
      allocatable: "/0/status/allocatable",
      architecture: "/0/status/nodeInfo/architecture",
    },
  }),
});

function describedNode(root: Outline): JsonObject {
  const info = childOf(root, "System Info");
  const allocated = entriesOf(childOf(root, "Allocated resources")).flatMap(({ text }) => {
    const [, resource, amount] = /^([a-z][\w./-]*)\s+(\d\S*)/.exec(text) ?? [];
    return resource && amount ? [[resource, amount] as const] : [];
  });
  return {
    spec: {
      unschedulable: valueOf(root, "Unschedulable") === "true",
      taints: linesOf(childOf(root, "Taints")).map(taintOf),
    },
    status: compact({
      conditions: conditionsIn(root),
      addresses: entriesOf(childOf(root, "Addresses")).map(({ key, value }) => ({ type: key, address: value })),
      capacity: mapIn(childOf(root, "Capacity")),
      allocatable: mapIn(childOf(root, "Allocatable")),
      nodeInfo: compact({
        architecture: valueOf(info, "Architecture"),
        kernelVersion: valueOf(info, "Kernel Version"),
        osImage: valueOf(info, "OS Image"),
        containerRuntimeVersion: valueOf(info, "Container Runtime Version"),
        kubeletVersion: valueOf(info, "Kubelet Version"),
      }),
    }),
    described: compact({
      requests: allocated.length > 0 ? Object.fromEntries(allocated) : undefined,
      renewTime: timeOf(valueOf(childOf(root, "Lease"), "RenewTime")),
    }),
  };
}
