"use client";

import type { ReactElement } from "react";
import { Trail } from "@/components/ui/links";
import { PageHead } from "@/components/ui/panel";
import { engine } from "@/lib/browser/engine";
import { distinctSnapshots, listItems } from "@/lib/browser/library";
import { groupBy } from "@/lib/model/group";
import { HistoryView, type WorkloadCount } from "./history-view";

async function workloadsInLibrary(): Promise<WorkloadCount[]> {
  const all = distinctSnapshots(await listItems()).flatMap(({ workloads }) => workloads);
  return [...groupBy(all, String)]
    .map(([workload, { length }]) => ({ workload, snapshots: length }))
    .sort((a, b) => b.snapshots - a.snapshots);
}

export function LibraryHistory(): ReactElement {
  return (
    <>
      <PageHead trail={<Trail>History</Trail>} title="History of a workload" />
      <HistoryView
        loadWorkloads={workloadsInLibrary}
        loadObservations={(workload) => engine("observations", workload)}
      />
    </>
  );
}
