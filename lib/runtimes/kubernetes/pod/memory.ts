import type { Container } from "@/lib/model/container";
import { quantityOf } from "@/lib/model/quantity";
import type { Settings } from "@/lib/model/settings";
import type { Ref } from "@/lib/model/source";
import { valueAt, type JsonObject } from "@/lib/util/json";

const LIMIT = "resources/limits/memory";
const POD_LIMIT_AT = `/0/spec/${LIMIT}`;

export interface MemoryLimits {
  settings: Pick<Settings, "memory" | "podMemory" | "pendingMemory">;
  at: Container["at"];
}

function limitIn(holder: object | null | undefined): number | undefined {
  const value = valueAt(holder as JsonObject | undefined, "resources", "limits", "memory");
  return typeof value === "string" || typeof value === "number" ? quantityOf(String(value)) : undefined;
}

/**
 * Where the limit in force is not simply the one in the container's spec. A container without one gets its Pod's, and
 * during a resize the spec holds only the wish.
 */
export function memoryLimits(
  podSpec: object | null | undefined,
  spec: object | undefined,
  specAt: Ref,
  status: object | undefined,
  statusAt: Ref,
): MemoryLimits | undefined {
  const [podMemory, own, inForce] = [limitIn(podSpec), limitIn(spec), limitIn(status)];
  const [declared, declaredAt] = own || !podMemory ? [own, `${specAt}/${LIMIT}`] : [podMemory, POD_LIMIT_AT];
  if (inForce && declared && Math.ceil(inForce) !== Math.ceil(declared))
    return {
      settings: { memory: inForce, podMemory, pendingMemory: declared },
      at: { memory: `${statusAt}/${LIMIT}`, podMemory: POD_LIMIT_AT, pendingMemory: declaredAt },
    };
  return podMemory
    ? { settings: { memory: declared, podMemory }, at: { memory: declaredAt, podMemory: POD_LIMIT_AT } }
    : undefined;
}
