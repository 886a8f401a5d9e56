import { useMemo, type ReactElement, type ReactNode } from "react";
import { useEngine } from "@/components/hooks/use-async";
import { useIsBelow } from "@/components/hooks/use-is-below";
import { goTo, useView } from "@/components/hooks/use-view";
import { useCommands } from "@/components/shell/commands";
import { SearchBox } from "@/components/ui/controls";
import { DataTable, type Column } from "@/components/ui/data-table";
import { ViewLink } from "@/components/ui/links";
import { Panel } from "@/components/ui/panel";
import { Failure, Loading } from "@/components/ui/states";
import { VerdictLabel } from "@/components/ui/status";
import type { Summary } from "@/lib/analysis/summary";
import type { PairSummary } from "@/lib/browser/worker/comparisons";
import type { Overview } from "@/lib/browser/worker/reader";
import { formatCount, plural } from "@/lib/util/units";
import { CountsHead, type Frame } from "./frame";

type KeyPair = [string, string];

export const parsePairs = (text: string | null): KeyPair[] =>
  [...(text ?? "").matchAll(/([\d.]+):([\d.]+)/g)].map(([, before = "", after = ""]) => [before, after]);
export const showPairs = (pairs: KeyPair[]): string => pairs.map((pair) => pair.join(":")).join(",");

const OUTCOMES = ["Changed", "Removed", "Added", "No change found"] as const;
const MOST_CANDIDATES = 200;

const outcomeOf = ({ before, after, counts }: PairSummary): (typeof OUTCOMES)[number] =>
  !after ? "Removed" : !before ? "Added" : counts?.shown ? "Changed" : "No change found";
const nameOf = (summary: Summary | null): string =>
  summary?.workload?.pod ? `${summary.workload.pod}/${summary.title}` : (summary?.title ?? "");

function side(summary: Summary | null): ReactNode {
  return (
    summary && (
      <>
        <p className="font-medium wrap-anywhere">{nameOf(summary)}</p>
        <VerdictLabel {...summary} />
      </>
    )
  );
}

export function SetsView({
  overviews: [before, after],
  byHand,
  frame,
}: {
  overviews: [Overview, Overview];
  byHand: KeyPair[];
  frame: Frame;
}): ReactElement {
  const view = useView();
  const isNarrow = useIsBelow("lg");
  const { data, error, reload } = useEngine("compareSets", before.id, after.id, byHand);
  const pairs = useMemo(
    () => data?.toSorted((a, b) => OUTCOMES.indexOf(outcomeOf(a)) - OUTCOMES.indexOf(outcomeOf(b))),
    [data],
  );
  useCommands([], () =>
    (pairs ?? []).flatMap(({ before, after, counts }) =>
      before && after
        ? {
            group: "Containers",
            label: nameOf(after),
            hint: plural(counts?.shown ?? 0, "change"),
            run: () => goTo(view.href({ ac: before.key, bc: after.key })),
          }
        : [],
    ),
  );
  if (error) return <Failure error={error} retry={reload} />;
  if (!pairs) return <Loading label="Comparing" />;

  const pairByHand = (ours: string, theirs: string): void =>
    view.push({
      pairs: showPairs([
        ...byHand.filter(([one, other]) => one !== ours && other !== theirs),
        ...(theirs ? [[ours, theirs] as KeyPair] : []),
      ]),
    });
  // A choice must not reorder the options, or the arrow keys would skip some.
  const taken = new Set(pairs.flatMap(({ after, by }) => (after && by && by !== "hand" ? after.key : [])));
  const candidates = after.summaries
    .toSorted((a, b) => Number(taken.has(a.key)) - Number(taken.has(b.key)))
    .slice(0, MOST_CANDIDATES);
  const pairing = ({ before, after, by }: PairSummary): ReactNode =>
    before && (
      <select
        className="field w-full"
        aria-label={`Pair ${before.title} with`}
        value={by === "hand" ? after?.key : ""}
        onChange={(event) => pairByHand(before.key, event.target.value)}
      >
        <option value="">{by === "hand" ? "Automatically" : by ? `By ${by}` : "Pair…"}</option>
        {candidates.map((summary) => (
          <option key={summary.key} value={summary.key}>
            with {nameOf(summary)}
            {taken.has(summary.key) && " (already paired)"}
          </option>
        ))}
      </select>
    );
  const columns: Column<PairSummary>[] = [
    {
      id: "before",
      header: <span className="wrap-anywhere">Before: {before.title}</span>,
      value: (pair) => nameOf(pair.before),
      cell: (pair) => (
        <>
          {side(pair.before)}
          {isNarrow && <div className="mt-1.5 max-w-72 empty:hidden">{pairing(pair)}</div>}
        </>
      ),
    },
    {
      id: "after",
      header: <span className="wrap-anywhere">After: {after.title}</span>,
      value: (pair) => nameOf(pair.after),
      cell: (pair) => side(pair.after),
    },
    {
      id: "changes",
      header: "Changes",
      className: "w-28 md:w-1/3",
      value: ({ changed }) => changed.join(" "),
      cell: ({ before, after, counts, changed }) =>
        counts && (
          <>
            <ViewLink to={{ ac: before?.key, bc: after?.key }} toTop className="link font-medium">
              {counts.shown > 0 ? plural(counts.shown, "change") : "Details"}
            </ViewLink>
            {counts.unknown > 0 && (
              <span className="ml-2 text-xs text-muted">{formatCount(counts.unknown)} not compared</span>
            )}
            <p className="mono text-muted max-md:hidden">
              {changed.join(", ")}
              {counts.shown > changed.length && ", …"}
            </p>
          </>
        ),
    },
    ...(isNarrow ? [] : [{ id: "by", header: "Paired", className: "w-60", cell: pairing }]),
  ];
  const total = (name: "shown" | "unknown" | "noise"): number =>
    pairs.reduce((sum, { counts }) => sum + (counts?.[name] ?? (name === "shown" ? 1 : 0)), 0);
  const tally = OUTCOMES.map(
    (outcome) => [outcome, pairs.filter((pair) => outcomeOf(pair) === outcome).length] as const,
  ).filter(([, count]) => count > 0);
  return (
    <>
      <CountsHead counts={{ shown: total("shown"), unknown: total("unknown"), noise: total("noise") }} frame={frame}>
        <p className="text-muted">
          Containers:{" "}
          {tally
            .map(
              ([outcome, count]) =>
                `${formatCount(count)} ${outcome === "No change found" ? "with no change found" : outcome.toLowerCase()}`,
            )
            .join(", ")}
        </p>
      </CountsHead>
      <Panel title="Containers" tools={<SearchBox label="Filter by name or change" />}>
        <DataTable
          label="Pairs"
          rows={pairs}
          columns={columns}
          filter={view.get("q")}
          group={{ keyOf: outcomeOf, heading: String }}
        />
      </Panel>
    </>
  );
}
