import type { ReactElement } from "react";
import { Copyable } from "@/components/ui/copy";
import { DataTable, type Column } from "@/components/ui/data-table";
import { Panel } from "@/components/ui/panel";
import { Value } from "@/components/ui/text";
import type { Report } from "@/lib/browser/worker/reports";
import { SettingsPanel } from "./settings-panel";

type Line = readonly [label: string, value: string | null];

const COLUMNS: Column<Line>[] = [
  { id: "name", header: "Field", className: "w-36 sm:w-48", cell: ([label]) => label },
  {
    id: "value",
    header: "Value",
    cell: ([label, value]) => (
      <Copyable text={value} label={label}>
        <Value text={value} />
      </Copyable>
    ),
  },
];

export function RuntimeTab({ report }: { report: Report }): ReactElement {
  const { container } = report;
  const { name, id, image, imageId, logPath } = container;
  return (
    <div className="grid items-start gap-4 lg:grid-cols-2">
      <div className="flex min-w-0 flex-col gap-4">
        <SettingsPanel title="Limits" group="limits" report={report} />
        <SettingsPanel title="Process" group="runtime" report={report} />
        <SettingsPanel title="Health check" group="health" report={report} />
      </div>
      <div className="flex min-w-0 flex-col gap-4">
        <SettingsPanel title="Security" group="security" report={report} />
        <Panel title="Identity">
          <DataTable<Line>
            label="Identity"
            columns={COLUMNS}
            rows={[
              ["Name", name],
              ["Id", id],
              ["Image", image],
              ["Image id", imageId],
              ["Log file", logPath],
            ]}
          />
        </Panel>
      </div>
    </div>
  );
}
