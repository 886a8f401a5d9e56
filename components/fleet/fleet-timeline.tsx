import type { ReactElement } from "react";
import { useView } from "@/components/hooks/use-view";
import type { Lane } from "@/components/timeline/lane";
import { TimeChart } from "@/components/timeline/time-chart";
import { SearchBox } from "@/components/ui/controls";
import { Panel } from "@/components/ui/panel";
import { Empty } from "@/components/ui/states";
import { ZoneSwitch } from "@/components/ui/time";
import { isBroken } from "@/lib/analysis/container/verdict/codes";
import { urgencyOf } from "@/lib/analysis/gist";
import type { Summary } from "@/lib/analysis/summary";
import { isAlive } from "@/lib/model/container";
import { elapsed } from "@/lib/util/time";
import { formatCount, formatDuration } from "@/lib/util/units";
import { ContainerLink, matchesName } from "./container-link";

const MOST_LANES = 150;

function laneOf(summary: Summary): Lane {
  const { key, title, createdAt, startedAt, finishedAt, verdict, headline } = summary;
  const failed = isBroken(verdict);
  const lane: Lane = { label: <ContainerLink to={key}>{title}</ContainerLink>, spans: [], marks: [] };
  const ran = elapsed(startedAt, finishedAt);
  if (startedAt && isAlive(summary))
    lane.spans.push({ from: Date.parse(startedAt), to: null, look: failed ? "failed" : "run", label: headline });
  else if (finishedAt) {
    if (ran !== null)
      lane.spans.push({
        from: Date.parse(finishedAt) - ran,
        to: Date.parse(finishedAt),
        look: failed ? "failed" : "run",
        label: `${headline}, after ${formatDuration(ran)}`,
      });
    lane.marks.push({ time: Date.parse(finishedAt), look: failed ? "failed" : "end", label: headline });
  } else if (createdAt)
    lane.marks.push({ time: Date.parse(createdAt), look: failed ? "failed" : "plain", label: `Created. ${headline}` });
  return lane;
}

const endOf = (summary: Summary): number =>
  isAlive(summary) ? Number.MAX_SAFE_INTEGER : Date.parse(summary.finishedAt ?? summary.createdAt ?? "");

export default function FleetTimeline({ summaries }: { summaries: Summary[] }): ReactElement {
  const query = useView().get("q")?.toLowerCase() ?? "";
  const timed = summaries.filter(
    (summary) =>
      (isAlive(summary) ? summary.startedAt : (summary.finishedAt ?? summary.createdAt)) && matchesName(summary, query),
  );
  const shown = timed
    .toSorted((a, b) => urgencyOf(a) - urgencyOf(b))
    .slice(0, MOST_LANES)
    .sort((a, b) => endOf(a) - endOf(b));
  const hint =
    shown.length < timed.length
      ? `The ${MOST_LANES} most urgent of ${formatCount(timed.length)}. Search to see others.`
      : "Each container's last run, in the order they ended. Drag to zoom.";
  return (
    <Panel
      title="Timeline"
      hint={hint}
      tools={
        <>
          <SearchBox label="Filter containers" />
          <ZoneSwitch />
        </>
      }
    >
      {shown.length > 0 ? (
        <TimeChart key={query} wideLabels lanes={shown.map(laneOf)} />
      ) : (
        <Empty title={query ? "No container matches" : "This dump records no times"} />
      )}
    </Panel>
  );
}
