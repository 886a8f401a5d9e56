import type { ReactElement } from "react";
import { useAsync } from "@/components/hooks/use-async";
import { useView } from "@/components/hooks/use-view";
import { SearchBox } from "@/components/ui/controls";
import { DataTable, type Column } from "@/components/ui/data-table";
import { ViewLink } from "@/components/ui/links";
import { Panel } from "@/components/ui/panel";
import { Empty, Failure, Loading } from "@/components/ui/states";
import { historyOf } from "@/lib/history/history";
import type { Observation } from "@/lib/history/observe";
import { formatCount } from "@/lib/util/units";
import { confirmChanges } from "./confirm-changes";
import { WorkloadHistory } from "./workload-history";

export interface WorkloadCount {
  workload: string;
  snapshots: number;
}

interface Props {
  loadWorkloads: () => Promise<WorkloadCount[]>;
  loadObservations: (workload: string) => Promise<Observation[]>;
}

const COLUMNS: Column<WorkloadCount>[] = [
  {
    id: "workload",
    header: "Workload",
    value: ({ workload }) => workload,
    cell: ({ workload }) => (
      <ViewLink to={{ workload }} className="link font-medium wrap-anywhere">
        {workload || "unnamed"}
      </ViewLink>
    ),
  },
  {
    id: "snapshots",
    header: "Snapshots",
    className: "w-32",
    value: ({ snapshots }) => snapshots,
    cell: ({ snapshots }) => formatCount(snapshots),
  },
];

/** The workloads of the library or of a collection, and the history of the one that is chosen. */
export function HistoryView({ loadWorkloads, loadObservations }: Props): ReactElement {
  const view = useView();
  const workloads = useAsync("workloads", loadWorkloads);
  const named = (workloads.data ?? []).filter((row) => row.workload);
  const only = named.length === 1 ? named[0]?.workload : undefined;
  const workload = view.get("workload") ?? only;
  const history = useAsync(workload ?? "", async () =>
    workload ? confirmChanges(historyOf(await loadObservations(workload))) : undefined,
  );
  const { error, loading, reload } = workload ? history : workloads;
  if (error) return <Failure error={error} retry={reload} />;
  if (loading) return <Loading />;
  if (workload && history.data)
    return <WorkloadHistory workload={workload} history={history.data} hasOthers={workload !== only} />;
  return (
    <Panel
      title="Workloads"
      hint="Snapshots of the same compose service, Pod container or name join into one timeline"
      tools={<SearchBox label="Filter workloads" />}
    >
      <DataTable
        label="Workloads"
        rows={named}
        columns={COLUMNS}
        sortKey="sort"
        filter={view.get("q")}
        empty={<Empty title="No snapshots yet">A history needs two or more snapshots of the same container.</Empty>}
      />
    </Panel>
  );
}
