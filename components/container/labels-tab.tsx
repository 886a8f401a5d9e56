import type { ReactElement } from "react";
import { useView } from "@/components/hooks/use-view";
import { SearchBox } from "@/components/ui/controls";
import { Copyable } from "@/components/ui/copy";
import { DataTable, type Column } from "@/components/ui/data-table";
import { SourceLink } from "@/components/ui/links";
import { Panel } from "@/components/ui/panel";
import { Empty } from "@/components/ui/states";
import { Value } from "@/components/ui/text";
import type { Report } from "@/lib/browser/worker/reports";
import type { Label } from "@/lib/model/container";
import { Unrecorded } from "./unrecorded";

const COLUMNS: Column<Label>[] = [
  {
    id: "name",
    header: "Name",
    className: "w-2/5",
    value: ({ name }) => name,
    cell: ({ name, annotation }) => (
      <>
        <Value text={name} /> {annotation && <span className="tag">annotation</span>}
      </>
    ),
  },
  {
    id: "value",
    header: "Value",
    value: ({ value }) => value,
    cell: ({ name, value }) => (
      <Copyable text={value} label={name}>
        <Value text={value} />
      </Copyable>
    ),
  },
  {
    id: "source",
    header: "Source",
    quiet: true,
    className: "w-12 max-sm:hidden",
    cell: ({ at, name }) => <SourceLink at={at} label={name} />,
  },
];

export function LabelsTab({ report }: { report: Report }): ReactElement {
  const { container } = report;
  const view = useView();
  const { labels } = container;
  return (
    <Panel title="Labels" tools={Boolean(labels?.length) && <SearchBox label="Search labels" />}>
      {labels ? (
        <DataTable
          label="Labels"
          rows={labels}
          columns={COLUMNS}
          sortKey="sort"
          filter={view.get("q")}
          isCurrent={({ name }) => name === view.get("row")}
          empty={<Empty title="No labels" />}
        />
      ) : (
        <Unrecorded what="its labels" report={report} />
      )}
    </Panel>
  );
}
