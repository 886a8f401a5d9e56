import { useEngine } from "@/components/hooks/use-async";
import { useQuery, useView } from "@/components/hooks/use-view";
import type { Lane, Mark } from "@/components/timeline/lane";
import { TimeChart } from "@/components/timeline/time-chart";
import { MarkIcon } from "@/components/timeline/track";
import { Check, SearchBox } from "@/components/ui/controls";
import { DataTable, type Column } from "@/components/ui/data-table";
import { Panel } from "@/components/ui/panel";
import { NAME_LINK, PlaceLink, Scope } from "@/components/ui/place-links";
import { Await, Empty } from "@/components/ui/states";
import { CauseTag, ToneIcon } from "@/components/ui/status";
import { Inline } from "@/components/ui/text";
import { Time, ZoneSwitch } from "@/components/ui/time";
import { isTroubled } from "@/lib/diagnosis/health";
import { clip, plural } from "@/lib/util/text";
import { formatDuration } from "@/lib/util/units";
import type { IncidentTimeline, WorkloadLane } from "@/lib/views/dashboard/incident-timeline";
import type { Place } from "@/lib/views/dashboard/places";
import type { TimelineEvent } from "@/lib/views/dashboard/timeline-events";
import { ArrowUpRight } from "lucide-react";
import { useMemo, type ReactElement } from "react";

type Entry = TimelineEvent & { place: Place };

const LOOKS = {
  event: "plain",
  created: "plain",
  ending: "end",
  restart: "restart",
  rollout: "rollout",
  node: "node",
} as const;
const LEGEND = [
  ["failed", "Failure or warning"],
  ["restart", "Restart"],
  ["rollout", "Rollout"],
  ["node", "Node change"],
  ["end", "End of a run"],
  ["plain", "Event"],
] as const;

const lookOf = ({ type, failed }: TimelineEvent): Mark["look"] => (failed && type !== "node" ? "failed" : LOOKS[type]);

function laneOf({ place, health, runs, events }: WorkloadLane, now: number): Lane {
  return {
    label: (
      <span className="flex items-center gap-1.5">
        <ToneIcon tone={health.tone} className="size-3.5! max-sm:hidden" />
        <PlaceLink place={place} className="truncate font-medium text-ink hover:text-accent hover:underline" />
        <span className="shrink-[9] truncate max-sm:hidden">
          <Inline text={place.key === undefined ? place.kind : (place.namespace ?? "")} />
        </span>
        <span className="max-sm:hidden">{health.isCulprit && <CauseTag isLikely={health.isLikely} />}</span>
      </span>
    ),
    spans: runs.map(({ from, to, failed, row, label }) => ({
      from,
      to: to ?? now,
      row,
      look: failed ? "failed" : "run",
      label: `${label}: ${to === null ? "running" : `ran ${formatDuration(to - from)}`}`,
    })),
    marks: events.map((each) => ({
      time: each.time,
      look: lookOf(each),
      label: clip([each.label, each.detail].filter(Boolean).join(": "), 160),
    })),
  };
}

const COLUMNS: Column<Entry>[] = [
  {
    id: "time",
    header: "When",
    className: "w-26 md:w-60",
    value: ({ time }) => time,
    cell: ({ time, isApproximate }) => (
      <span className="max-md:text-xs">
        {isApproximate && <span className="text-muted">about </span>}
        <Time value={new Date(time).toISOString()} />
      </span>
    ),
  },
  {
    id: "name",
    header: "Where",
    className: "w-[20%]",
    value: ({ place }) => place.name,
    cell: ({ place }) => (
      <>
        <PlaceLink place={place} className={NAME_LINK} />
        <Scope place={place} />
      </>
    ),
  },
  {
    id: "what",
    header: "What",
    value: ({ label }) => label,
    cell: ({ label, detail, failed, quote }) => (
      <span className="wrap-anywhere">
        <PlaceLink
          place={quote.place}
          at={quote.at}
          className={`font-medium hover:underline ${failed ? "text-bad" : ""}`}
        >
          <Inline text={label} />
          <ArrowUpRight className="inline size-3! text-muted" aria-hidden />
        </PlaceLink>{" "}
        <span className="text-muted">
          <Inline text={detail} />
        </span>
      </span>
    ),
  },
];

export default function TimelineTab({ id }: { id: string }): ReactElement {
  return <Await loaded={useEngine("timeline", id, useQuery())}>{(timeline) => <Incident {...timeline} />}</Await>;
}

function Incident({ lanes, omitted, untimed, opening, now }: IncidentTimeline): ReactElement {
  const view = useView();
  const [givenFrom, givenTo] = [Number(view.get("from")), Number(view.get("to"))];
  const [from, to] = givenFrom > 0 && givenTo > givenFrom && givenTo < 1e14 ? [givenFrom, givenTo] : opening;
  const showsQuiet = Boolean(view.get("quiet") ?? view.get("q"));
  const isBusy = ({ health, events, runs }: WorkloadLane): boolean =>
    isTroubled(health) ||
    [...events.map(({ time }) => time), ...runs.map((run) => run.from)].some((time) => time >= from && time <= to);
  const quiet = lanes.filter((lane) => !isBusy(lane)).length;
  const drawn = lanes.map((lane) => ({ ...laneOf(lane, now), isHidden: !showsQuiet && !isBusy(lane) }));
  const entries = useMemo(
    () =>
      lanes
        .flatMap(({ place, events }) =>
          events.filter(({ time }) => time >= from && time <= to).map((each) => ({ ...each, place })),
        )
        .sort((a, b) => a.time - b.time),
    [lanes, from, to],
  );
  const skipped = lanes.reduce((sum, lane) => sum + lane.skipped, 0);
  const gaps = [
    skipped > 0 && `${plural(skipped, "entry", "entries")} of the busiest lanes left out.`,
    omitted > 0 && `${plural(omitted, "less urgent lane")} not drawn: filter to see them.`,
    untimed > 0 &&
      `${plural(untimed, "event")} with an age and no time ${untimed === 1 ? "is" : "are"} on ${untimed === 1 ? "its resource's page" : "their resources' pages"}.`,
  ];
  const tools = (
    <>
      {from !== opening[0] && (
        <button className="button" onClick={() => view.set({ from: null, to: null })}>
          Reset the zoom
        </button>
      )}
      {quiet > 0 && (
        <Check
          label={plural(quiet, "quiet lane")}
          checked={showsQuiet}
          onChange={(on) => view.set({ quiet: on ? "1" : null, q: null })}
        />
      )}
      <SearchBox label="Filter lanes" />
      <ZoneSwitch />
    </>
  );
  return (
    <>
      <Panel
        title="Timeline"
        hint={gaps.filter(Boolean).join(" ") || "Drag across a lane to zoom in, or the strip above to zoom out"}
        tools={tools}
      >
        {lanes.length === 0 ? (
          <Empty
            title={
              view.get("q")
                ? "No lane matches"
                : omitted > 0
                  ? "The most urgent lanes record no times"
                  : "This dump records no times"
            }
          />
        ) : (
          <>
            <TimeChart
              wideLabels
              lanes={drawn}
              window={{
                range: [from, to],
                until: now,
                onChange: ([a, b]) => view.set({ from: String(Math.floor(a)), to: String(Math.ceil(b)) }),
              }}
            />
            <ul aria-label="Legend" className="flex flex-wrap gap-x-4 gap-y-1 border-t px-4 py-2.5 text-xs text-muted">
              {LEGEND.map(([look, label]) => (
                <li key={look} className="flex items-center gap-1.5">
                  <MarkIcon look={look} /> {label}
                </li>
              ))}
              <li>Bars are the recorded runs of up to three containers, the worst on top.</li>
            </ul>
          </>
        )}
      </Panel>
      {lanes.length > 0 && (
        <Panel title="Events in range" hint={plural(entries.length, "entry", "entries")}>
          <DataTable
            label="Events in range"
            rows={entries}
            columns={COLUMNS}
            sortKey="sort"
            empty={<Empty title="Nothing is recorded in this range" />}
          />
        </Panel>
      )}
    </>
  );
}
