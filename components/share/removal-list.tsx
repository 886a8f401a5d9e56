import { useState, type ReactElement } from "react";
import { Check } from "@/components/ui/controls";
import { DataTable, type Column } from "@/components/ui/data-table";
import { ScrollBox } from "@/components/ui/scroll-box";
import { Value } from "@/components/ui/text";
import type { Removal } from "@/lib/redact/redact";
import { formatCount, plural } from "@/lib/model/units";

const PAGE = 100;

export function RemovalList({
  removals,
  keep,
  onKeep,
}: {
  removals: Removal[];
  keep: string[];
  onKeep: (values: string[]) => void;
}): ReactElement {
  const [showsValues, setShowsValues] = useState(false);
  const [limit, setLimit] = useState(PAGE);
  const removed = removals.filter(({ value }) => !keep.includes(value)).length;
  const columns: Column<Removal>[] = [
    {
      id: "why",
      header: "Found",
      cell: ({ reason, places, count }) => (
        <>
          <p className="wrap-anywhere first-letter:uppercase">{reason}</p>
          <p className="text-xs wrap-anywhere text-muted">
            {places.join(", ")}
            {count > 1 && ` (${formatCount(count)} times)`}
          </p>
        </>
      ),
    },
    {
      id: "value",
      header: "Value",
      className: "w-1/3",
      cell: ({ value }) =>
        showsValues || keep.includes(value) ? (
          <Value text={value} />
        ) : (
          <span className="mono text-muted" aria-label="masked" role="img">
            ••••••••
          </span>
        ),
    },
    {
      id: "keep",
      header: "Keep",
      className: "w-16",
      cell: ({ value, reason }) => (
        <input
          type="checkbox"
          className="mt-0.5"
          aria-label={`Keep the value: ${reason}`}
          checked={keep.includes(value)}
          onChange={({ target }) => onKeep(target.checked ? [...keep, value] : keep.filter((kept) => kept !== value))}
        />
      ),
    },
  ];
  return (
    <section className="flex flex-col gap-2">
      <div className="flex flex-wrap items-center justify-between gap-x-4">
        <h3 className="font-semibold">
          {removals.length === 0 ? "No secret was found" : `${plural(removed, "value")} will be removed`}
        </h3>
        {removals.length > 0 && <Check label="Show values" checked={showsValues} onChange={setShowsValues} />}
      </div>
      {removals.length > 0 && (
        <ScrollBox label="What was found" className="max-h-64">
          <DataTable
            nested
            label="Removals"
            rows={removals.slice(0, limit)}
            columns={columns}
            rowClass={({ value }) => keep.includes(value) && "bg-warn-soft"}
          />
          {removals.length > limit && (
            <button type="button" className="link m-3" onClick={() => setLimit(limit + PAGE)}>
              Show more of the {formatCount(removals.length)}
            </button>
          )}
        </ScrollBox>
      )}
    </section>
  );
}
