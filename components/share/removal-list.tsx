import { Check } from "@/components/ui/controls";
import { DataTable, type Column } from "@/components/ui/data-table";
import { ScrollBox } from "@/components/ui/scroll-box";
import { Inline, Value } from "@/components/ui/text";
import type { SharePreview } from "@/lib/browser/worker/sharing";
import type { Occurrences } from "@/lib/redact/redactor";
import { clip, plural } from "@/lib/util/text";
import { formatCount } from "@/lib/util/units";
import { useState, type ReactElement } from "react";
import { toggled, type Choices } from "./choices";

const PAGE = 100;

type Removal = SharePreview["removals"][number];

interface Props {
  removals: Removal[];
  choices: Choices;
  onChange: (changes: Partial<Choices>) => void;
}

const reasonOf = ({ title, name }: Pick<Removal, "title" | "name">): string =>
  name ? `${title}: ${clip(name, 80)}` : title;

const listed = ({ places, count }: Occurrences): string =>
  places.join(", ") + (count > places.length ? ` (${formatCount(count)} times)` : "");

export function RemovalList({ removals, choices: { keep, removeCopies }, onChange }: Props): ReactElement {
  const [showsValues, setShowsValues] = useState(false);
  const [limit, setLimit] = useState(PAGE);
  const staysInPlaces = ({ value, copies }: Removal): boolean => copies.count > 0 && !removeCopies.includes(value);
  const partly = removals.filter(staysInPlaces).length;
  const removed = removals.filter(({ value }) => !keep.includes(value)).length - partly;
  const columns: Column<Removal>[] = [
    {
      id: "why",
      header: "Rule and place",
      cell: ({ value, copies, ...found }) => (
        <>
          <p className="wrap-anywhere" title={`Rule: ${found.rule}`}>
            <Inline text={reasonOf(found)} />
          </p>
          <p className="text-xs wrap-anywhere text-muted">
            <Inline text={listed(found)} />
          </p>
          {copies.count > 0 && (
            <div className="mt-1 text-xs wrap-anywhere">
              <p className={removeCopies.includes(value) ? "text-muted" : "text-warn"}>
                {removeCopies.includes(value)
                  ? "Also removed from"
                  : "It is very short or also a name here, and stays readable in"}{" "}
                {listed(copies)}.
              </p>
              <Check
                label="Remove it there too"
                checked={removeCopies.includes(value)}
                onChange={(isOn) => onChange({ removeCopies: toggled(removeCopies, value, isOn) })}
              />
            </div>
          )}
        </>
      ),
    },
    {
      id: "value",
      header: "Value",
      className: showsValues || keep.length > 0 ? "w-1/3" : "w-1/4 max-sm:hidden",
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
      cell: ({ value, ...found }) => (
        <input
          type="checkbox"
          className="mt-0.5"
          aria-label={`Keep the value: ${reasonOf(found)}`}
          checked={keep.includes(value)}
          onChange={({ target }) => onChange({ keep: toggled(keep, value, target.checked) })}
        />
      ),
    },
  ];
  return (
    <section className="flex flex-col gap-2">
      <div className="flex flex-wrap items-center justify-between gap-x-4">
        <h3 className="font-semibold">
          {removals.length === 0
            ? "No secret was found in what is sent"
            : (removed > 0 || partly === 0) && `${plural(removed, "value")} will be removed${partly > 0 ? ". " : ""}`}
          {partly > 0 && (
            <span className="text-warn">
              {plural(partly, "weak password stays", "weak passwords stay")} readable in places
            </span>
          )}
        </h3>
        {removals.length > 0 && <Check label="Show values" checked={showsValues} onChange={setShowsValues} />}
      </div>
      <p className="-mt-1.5 text-xs text-muted">
        Secrets are removed in this browser, before anything is sent. Add any that the rules missed.
      </p>
      {removals.length > 0 && (
        <ScrollBox label="What was found" className="max-h-52">
          <DataTable
            nested
            label="Removals"
            rows={removals.toSorted((a, b) => Math.sign(b.copies.count) - Math.sign(a.copies.count)).slice(0, limit)}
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
