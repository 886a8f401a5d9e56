"use client";

import type { ReactElement } from "react";
import { Trail } from "@/components/ui/links";
import { PageHead } from "@/components/ui/panel";
import { engine } from "@/lib/browser/engine";
import { HistoryView } from "./history-view";

export function LibraryHistory(): ReactElement {
  return (
    <>
      <PageHead trail={<Trail>History</Trail>} title="History of a workload" />
      <HistoryView
        loadWorkloads={() => engine("workloads")}
        loadObservations={(workload) => engine("observations", workload)}
      />
    </>
  );
}
