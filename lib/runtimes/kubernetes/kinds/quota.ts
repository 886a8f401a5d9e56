import type { Outline } from "@/lib/parse/outline";
import { pointerSegment, type JsonObject } from "@/lib/util/json";
import { object, textMap } from "../../common/fields";
import { labelMap } from "../metadata";
import { defineKind } from "./kind";

export const quota = defineKind({
  name: "ResourceQuota",
  fields: ["spec.hard"],
  described: { line: /^Resource +Used +Hard/m, read: describedQuota },
  schema: { status: object({ hard: textMap, used: textMap }) },
  read({ status }, base) {
    const limits = Object.entries(labelMap(status?.hard)).map(([resource, hard]) => ({
      resource,
      hard,
      used: labelMap(status?.used)[resource] ?? null,
      at: ["hard", "used"].map((side) => `/0/status/${side}${pointerSegment(resource)}`),
    }));
    return {
      ...base,
      limits,
      summary: () => limits.map(({ resource, used, hard }) => `${resource} ${used ?? "?"}/${hard}`),
    };
  },
});

function describedQuota(_: Outline, lines: string[]): JsonObject {
  const rows = lines
    .slice(lines.findIndex((line) => /^Resource\s+Used/.test(line)) + 2)
    .map((line) => line.trim().split(/\s+/))
    .filter(({ length }) => length === 3);
  const column = (i: number): JsonObject => Object.fromEntries(rows.map((row) => [row[0], row[i]]));
  return { status: { used: column(1), hard: column(2) } };
}
