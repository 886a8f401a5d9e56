import { useState, type ReactElement } from "react";
import type { CauseReport } from "@/lib/browser/worker/causes";
import { plural } from "@/lib/util/units";
import { CauseCard } from "./cause-card";

const SHOWN_AT_FIRST = 3;

export function CauseList({ causes }: { causes: CauseReport[] }): ReactElement {
  const [showsAll, setShowsAll] = useState(false);
  const shown = showsAll ? causes : causes.slice(0, SHOWN_AT_FIRST);
  return (
    <section aria-label="Causes" className="flex flex-col items-start gap-3">
      {shown.map((cause, i) => (
        <CauseCard key={i} cause={cause} />
      ))}
      {shown.length < causes.length && (
        <button type="button" className="button" onClick={() => setShowsAll(true)}>
          Show {plural(causes.length - shown.length, "more cause")}
        </button>
      )}
    </section>
  );
}
