import { sightingOf, type Observation } from "@/lib/history/observe";
import { workloadKey } from "@/lib/model/workload";
import { distinctSnapshots, listItems } from "../library";
import { dumpFor, summariesFor } from "./snapshots";

/** Every sighting of a workload in the library. A link that has expired is left out. */
export async function observations(workload: string): Promise<Observation[]> {
  const found: Observation[] = [];
  for (const { id, capturedAt, capturedAtGiven } of distinctSnapshots(await listItems()).filter(({ workloads }) =>
    workloads.includes(workload),
  )) {
    const dump = await dumpFor(id).catch(() => undefined);
    for (const [i, summary] of dump ? summariesFor(dump).entries() : []) {
      const container = dump?.containers[i];
      if (container && workloadKey(container) === workload)
        found.push({ ...sightingOf(container, summary), snapshot: id, capturedAt, capturedAtGiven });
    }
  }
  return found;
}
