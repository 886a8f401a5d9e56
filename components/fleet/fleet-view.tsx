import { lazy, Suspense, useMemo, type ReactElement } from "react";
import { useTitle } from "@/components/hooks/use-title";
import { goTo, useView } from "@/components/hooks/use-view";
import { useCommands } from "@/components/shell/commands";
import { SnapshotActions } from "@/components/snapshot/snapshot-actions";
import { SnapshotNotes, Whereabouts } from "@/components/snapshot/snapshot-notes";
import { Tabs, useTab } from "@/components/ui/controls";
import { CRUMB, Trail } from "@/components/ui/links";
import { PageHead } from "@/components/ui/panel";
import { Callout, Loading } from "@/components/ui/states";
import { isBroken } from "@/lib/analysis/container/verdict/codes";
import { sequenceOf } from "@/lib/analysis/sequence";
import type { Overview } from "@/lib/browser/worker/reader";
import { formatCount, plural } from "@/lib/util/units";
import { ContainerTable } from "./container-table";

const FleetTimeline = lazy(() => import("./fleet-timeline"));
const StackTab = lazy(() => import("./stack-tab"));
const SharedMountsTab = lazy(() => import("./shared-mounts-tab"));

export function FleetView({
  overview,
  withTable,
  onChange,
}: {
  overview: Overview;
  withTable: boolean;
  onChange: () => void;
}): ReactElement {
  const { id, title, summaries } = overview;
  const view = useView();
  const tabs = [
    { id: "containers", label: "Containers", count: summaries.length },
    { id: "timeline", label: "Timeline" },
    { id: "map", label: "Stack map" },
    { id: "shared", label: "Shared mounts" },
  ];
  const tab = useTab(tabs);
  useTitle(title);
  useCommands(
    tabs.map(({ id, label }, i) => ({
      group: "Views",
      label,
      key: String(i + 1),
      run: () => goTo(view.href({ tab: i === 0 ? null : id })),
    })),
  );

  const broken = summaries.filter(({ verdict }) => isBroken(verdict)).length;
  const running = summaries.filter(({ status }) => status === "running").length;
  const sequence = useMemo(() => sequenceOf(summaries), [summaries]);
  return (
    <>
      <PageHead
        trail={
          <Trail>
            <span className={CRUMB}>{title}</span>
            <Whereabouts overview={overview} />
          </Trail>
        }
        title={title}
        actions={<SnapshotActions overview={overview} onChange={onChange} />}
      >
        <p className="text-muted">
          {plural(summaries.length, "container")}:{" "}
          {broken > 0 ? (
            <strong className="font-medium text-bad">{formatCount(broken)} broken</strong>
          ) : (
            "none recorded as broken"
          )}
          , {formatCount(running)} running
        </p>
      </PageHead>
      <SnapshotNotes overview={overview} />
      {sequence.length > 0 && (
        <Callout>
          {sequence.map((sentence) => (
            <p key={sentence}>{sentence}</p>
          ))}
        </Callout>
      )}
      <Tabs tabs={tabs} />
      <Suspense fallback={<Loading />}>
        {tab === "containers" && withTable && <ContainerTable id={id} summaries={summaries} />}
        {tab === "timeline" && <FleetTimeline summaries={summaries} />}
        {tab === "map" && <StackTab id={id} />}
        {tab === "shared" && <SharedMountsTab id={id} />}
      </Suspense>
    </>
  );
}
