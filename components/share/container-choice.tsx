import { useState, type ReactElement } from "react";
import { Check } from "@/components/ui/controls";
import type { Summary } from "@/lib/views/summary";
import { positionIn } from "@/lib/model/keys";
import { groupBy } from "@/lib/util/group";
import { formatCount } from "@/lib/util/units";
import { ListFilter } from "./parts";

const MOST_LISTED = 100;

/** Which sources go. A Pod is one document, so its containers go together. */
export function ContainerChoice({
  summaries,
  chosen,
  onChange,
}: {
  summaries: Summary[];
  chosen: number[];
  onChange: (sources: number[]) => void;
}): ReactElement {
  const [query, setQuery] = useState("");
  const all = [...groupBy(summaries, ({ key }) => positionIn(key))].map(([source, [first, ...rest]]) => {
    const pod = first.workload?.pod;
    const name =
      rest.length > 0 ? `${pod} (${rest.length + 1} containers)` : pod ? `${pod}/${first.title}` : first.title;
    return { source, label: first.scope ? `${name} in ${first.scope}` : name };
  });
  const matching = all.filter(({ label }) => label.toLowerCase().includes(query.toLowerCase()));
  const matchingSources = matching.map(({ source }) => source);
  const isChosen = new Set(chosen);
  const set = (sources: number[], on: boolean): void => {
    const changed = new Set(sources);
    onChange(all.map(({ source }) => source).filter((source) => (changed.has(source) ? on : isChosen.has(source))));
  };
  return (
    <details className="rounded-lg border px-3 py-2">
      <summary className="font-medium">
        {formatCount(summaries.filter(({ key }) => isChosen.has(positionIn(key))).length)} of{" "}
        {formatCount(summaries.length)} containers will be shared
      </summary>
      <div className="my-2 flex gap-2">
        <ListFilter label="Filter containers" value={query} onChange={setQuery} />
        <button type="button" className="button" onClick={() => set(matchingSources, true)}>
          All
        </button>
        <button type="button" className="button" onClick={() => set(matchingSources, false)}>
          None
        </button>
      </div>
      <div className="grid max-h-40 gap-x-4 overflow-y-auto wrap-anywhere sm:grid-cols-2">
        {matching.slice(0, MOST_LISTED).map(({ source, label }) => (
          <Check key={source} label={label} checked={isChosen.has(source)} onChange={(on) => set([source], on)} />
        ))}
      </div>
      {matching.length > MOST_LISTED && (
        <p className="mt-1 text-xs text-muted">Filter to see the other {formatCount(matching.length - MOST_LISTED)}.</p>
      )}
    </details>
  );
}
