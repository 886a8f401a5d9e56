import { DataTable, type Column } from "@/components/ui/data-table";
import { ScrollBox } from "@/components/ui/scroll-box";
import { Value } from "@/components/ui/text";
import type { Pseudonym } from "@/lib/share/anonymize/anonymizer";
import { plural } from "@/lib/util/text";
import { formatCount } from "@/lib/util/units";
import { useState, type ReactElement } from "react";
import { ListFilter } from "./parts";

const MOST_LISTED = 200;

const COLUMNS: Column<Pseudonym>[] = [
  { id: "standIn", header: "Pseudonym", cell: ({ standIn }) => <Value text={standIn} /> },
  { id: "real", header: "Stands for", cell: ({ real }) => <Value text={real} /> },
];

export function Mapping({ mapping }: { mapping: Pseudonym[] }): ReactElement {
  const [query, setQuery] = useState("");
  const rows = mapping.filter(({ real, standIn }) =>
    `${real} ${standIn}`.toLowerCase().includes(query.trim().toLowerCase()),
  );
  return (
    <details>
      <summary className="py-0.5">
        <span className="font-medium">{plural(mapping.length, "pseudonym")}</span>{" "}
        <span className="text-muted">This list never leaves this browser.</span>
      </summary>
      <div className="mt-2 flex flex-col gap-2">
        <ListFilter label="Look up a value" value={query} onChange={setQuery} />
        <ScrollBox label="Pseudonyms" className="max-h-48">
          <DataTable nested label="Pseudonyms" rows={rows.slice(0, MOST_LISTED)} columns={COLUMNS} />
        </ScrollBox>
        {rows.length > MOST_LISTED && (
          <p className="text-xs text-muted">
            Look up a value to see the other {formatCount(rows.length - MOST_LISTED)}.
          </p>
        )}
      </div>
    </details>
  );
}
