import { structuredPatch } from "diff";
import { useMemo, type ReactElement } from "react";
import { DataTable, type Column } from "@/components/ui/data-table";
import { Empty } from "@/components/ui/states";
import { Inline } from "@/components/ui/text";

const TIME_LIMIT_MS = 1000;
const TINTS: Record<string, string> = { "-": "bg-sunken", "+": "bg-accent-soft", "@": "text-muted" };

const COLUMNS: Column<string>[] = [
  {
    id: "line",
    header: "The two sources as text, noise and all",
    className: "py-0! [td]:border-b-0",
    cell: (line) => (
      <span className="mono whitespace-pre-wrap">
        <Inline text={line} />
      </span>
    ),
  },
];

export default function RawDiff({ before, after }: { before: string; after: string }): ReactElement {
  const lines = useMemo(
    () =>
      structuredPatch("", "", `${before}\n`, `${after}\n`, "", "", { timeout: TIME_LIMIT_MS })?.hunks.flatMap(
        ({ oldStart, newStart, lines }) => [`@@ −${oldStart} +${newStart} @@`, ...lines],
      ),
    [before, after],
  );
  if (!lines) return <Empty title="The two sources have too little in common for a text diff" />;
  return (
    <DataTable
      label="Raw diff"
      rows={lines}
      columns={COLUMNS}
      rowClass={(line) => TINTS[line.charAt(0)]}
      empty={<Empty title="The two sources are the same text" />}
    />
  );
}
