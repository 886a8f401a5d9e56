import type { ReactElement } from "react";
import { useIsBelow } from "@/components/hooks/use-is-below";
import { lanesOf } from "@/components/timeline/lane";
import { TimeChart } from "@/components/timeline/time-chart";
import { PageLink } from "@/components/ui/links";
import { SeverityLabel, VerdictLabel } from "@/components/ui/status";
import { Inline } from "@/components/ui/text";
import { Time } from "@/components/ui/time";
import { pathOf } from "@/lib/browser/place";
import type { PairComparison } from "@/lib/browser/worker/comparisons";
import type { Overview } from "@/lib/browser/worker/reader";

interface Props {
  side: PairComparison["sides"][number];
  overview: Overview;
  isBefore: boolean;
  /** Both sides record the same things, so a finding that one lacks really is absent there. */
  isCertain: boolean;
}

export function SideCard({
  side: { summary, template, timeline, findings },
  overview,
  isBefore,
  isCertain,
}: Props): ReactElement {
  const lanes = lanesOf(timeline);
  const isStacked = useIsBelow("md");
  const chart =
    lanes.length > 0 ? <TimeChart lanes={lanes} /> : <p className="p-4 text-muted">This dump records no times.</p>;
  const change = !isCertain ? "Only on this side" : isBefore ? "Went away" : "Appeared";
  return (
    <section className="panel flex flex-col" aria-label={isBefore ? "Before" : "After"}>
      <div className="flex flex-wrap items-start justify-between gap-x-4 gap-y-0.5 border-b px-4 py-3">
        <h2 className="min-w-0 font-semibold wrap-anywhere">
          <span className="tag mr-2">{isBefore ? "Before" : "After"}</span>
          <PageLink
            href={`${pathOf(overview.id)}?${template ? `r=${template.position}` : `c=${summary.key}`}`}
            className="hover:text-accent hover:underline"
          >
            <Inline text={summary.title} />
          </PageLink>
        </h2>
        {template ? <span className="text-muted">Template</span> : <VerdictLabel {...summary} />}
        <p className="w-full text-xs wrap-anywhere text-muted">
          {[
            overview.title !== summary.title && overview.title,
            ...(template ? [`${template.kind} ${template.name}`] : [summary.workload?.pod, summary.formatLabel]),
          ]
            .filter(Boolean)
            .join(" · ")}
          {(overview.capturedAtGiven || overview.place !== "local") && (
            <>
              {overview.capturedAtGiven ? " · captured " : " · uploaded "}
              <Time value={overview.capturedAt} precision="minute" />
            </>
          )}
        </p>
      </div>
      {template ? null : isStacked ? (
        // Two timelines would push every change off a phone's screen.
        <details>
          <summary className="px-4 py-2 text-muted">Timeline</summary>
          {chart}
        </details>
      ) : (
        chart
      )}
      {findings.length > 0 && (
        <ul className="flex flex-col gap-1 border-t px-4 py-2.5">
          {findings.map(({ id, severity, title }) => (
            <li key={id} className="wrap-anywhere">
              <span className="tag mr-2">{change}</span>
              <SeverityLabel severity={severity} /> <Inline text={title} />
            </li>
          ))}
        </ul>
      )}
    </section>
  );
}
