import { sightingOf, type Observation } from "@/lib/history/observe";
import { workloadKey } from "@/lib/model/workload";
import { distinctSnapshots, listItems } from "../library";
import { maskFor } from "./masking";
import { dumpFor, summariesFor } from "./snapshots";

/** Every sighting of a workload in the library. A link that has expired is left out. */
export async function observations(workload: string): Promise<Observation[]> {
  const found: Observation[] = [];
  for (const { id, capturedAt, capturedAtGiven } of distinctSnapshots(await listItems()).filter(({ workloads }) =>
    workloads.includes(workload),
  )) {
    const dump = await dumpFor(id).catch(() => undefined);
    if (!dump) continue;
    const summaries = summariesFor(dump).filter((summary) => workloadKey(summary) === workload);
    // A link has lost its secrets, so a local snapshot is fingerprinted without its own.
    const containers = dump.containers
      .filter((container) => workloadKey(container) === workload)
      .map(await maskFor([id]));
    for (const [i, summary] of summaries.entries()) {
      const container = containers[i];
      if (container) found.push({ ...sightingOf(container, summary), snapshot: id, capturedAt, capturedAtGiven });
    }
  }
  return found;
}
