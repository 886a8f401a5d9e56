import clsx from "clsx";
import type { ReactElement, ReactNode } from "react";
import { DataTable, type Column } from "@/components/ui/data-table";
import { Inline, NotRecorded, Value } from "@/components/ui/text";
import { isShown, type Row } from "@/lib/compare/change";
import { SECTION_LABELS } from "@/lib/compare/wording";
import { MarkedText } from "./marked-text";

interface Props {
  label: string;
  rows: Row[];
  names: string[];
  unified: boolean;
  current?: Row;
  empty?: ReactNode;
}

function Side({ row, isBefore }: { row: Row; isBefore: boolean }): ReactElement {
  const [text, other] = isBefore ? [row.before, row.after] : [row.after, row.before];
  const isMarked = isShown(row) && text !== null;
  return (
    <div
      className={clsx(
        "-my-0.5 flex gap-2 rounded px-2 py-0.5",
        isMarked && (isBefore ? "bg-bad-soft" : "bg-good-soft"),
      )}
    >
      <span className={clsx("mono w-2 shrink-0 select-none", isBefore ? "text-bad" : "text-good")}>
        {isMarked && (isBefore ? "−" : "+")}
      </span>
      <div className="min-w-0">
        {text === null ? (
          other !== null &&
          (row.kind === "unknown" || row.kind === "changed" ? (
            <NotRecorded />
          ) : (
            <span className="text-xs text-muted italic">absent</span>
          ))
        ) : isMarked && other !== null ? (
          <MarkedText text={text} other={other} isBefore={isBefore} />
        ) : (
          <Value text={text} />
        )}
      </div>
    </div>
  );
}

function Stacked({ row }: { row: Row }): ReactElement {
  return (
    <div className="flex flex-col gap-1.5">
      {row.kind !== "added" && <Side row={row} isBefore />}
      {row.kind !== "removed" && row.kind !== "same" && <Side row={row} isBefore={false} />}
    </div>
  );
}

export function ChangeTable({ label, rows, names, unified, current, empty }: Props): ReactElement {
  const heading = (side: string, name: string | undefined): ReactElement => (
    <div className="truncate pl-6">
      {side}: <span className="text-ink">{name}</span>
    </div>
  );
  const columns: Column<Row>[] = [
    {
      id: "what",
      header: "What",
      className: "md:w-[26%]",
      cell: (row) => (
        <>
          <span className={row.kind === "same" ? "mono text-muted" : "mono font-medium"}>
            <Inline text={row.key} />
          </span>
          {row.reason && (
            <p className="text-xs wrap-anywhere whitespace-pre-wrap text-muted">
              <Inline text={row.reason} />
            </p>
          )}
          {/* Two columns of values do not fit on a phone. */}
          <div className="mt-2 md:hidden">
            <Stacked row={row} />
          </div>
        </>
      ),
    },
    ...(unified
      ? [
          {
            id: "both",
            header: (
              <div className="truncate pl-2">
                − {names[0]}, + {names[1]}
              </div>
            ),
            className: "max-md:hidden",
            cell: (row: Row) => <Stacked row={row} />,
          },
        ]
      : [
          {
            id: "before",
            header: heading("Before", names[0]),
            className: "max-md:hidden",
            cell: (row: Row) => <Side row={row} isBefore />,
          },
          {
            id: "after",
            header: heading("After", names[1]),
            className: "max-md:hidden",
            cell: (row: Row) => <Side row={row} isBefore={false} />,
          },
        ]),
  ];
  return (
    <DataTable
      label={label}
      rows={rows}
      columns={columns}
      group={{ keyOf: ({ section }) => SECTION_LABELS[section], heading: String }}
      isCurrent={(row) => row === current}
      empty={empty}
    />
  );
}
