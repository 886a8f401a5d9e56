import { lazy, Suspense, type ReactElement } from "react";
import { CauseList } from "@/components/causes/cause-list";
import { useAsync } from "@/components/hooks/use-async";
import { useTitle } from "@/components/hooks/use-title";
import { goTo, useView } from "@/components/hooks/use-view";
import { useCommands } from "@/components/shell/commands";
import { SnapshotActions } from "@/components/snapshot/snapshot-actions";
import { SnapshotNotes, Whereabouts } from "@/components/snapshot/snapshot-notes";
import { Tabs, useTab } from "@/components/ui/controls";
import { CRUMB, Trail } from "@/components/ui/links";
import { PageHead } from "@/components/ui/panel";
import { Failure, Loading } from "@/components/ui/states";
import { isBroken } from "@/lib/analysis/container/verdict/codes";
import { engine } from "@/lib/browser/engine";
import type { Overview } from "@/lib/browser/worker/reader";
import { formatCount, plural } from "@/lib/util/units";
import { ContainerTable } from "./container-table";

const FleetTimeline = lazy(() => import("./fleet-timeline"));
const StackTab = lazy(() => import("./stack-tab"));
const SharedMountsTab = lazy(() => import("./shared-mounts-tab"));

const WAIT_UP_TO = 200;

export function FleetView({
  overview,
  withTable,
  revision,
  onChange,
}: {
  revision: number;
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
  const { data: causes, error, reload } = useAsync(`${id} ${revision}`, () => engine("causes", id));
  // Rows must not move under the pointer when the causes arrive. In a large snapshot those take too long to wait for.
  const isSettled = causes !== undefined || error !== undefined || summaries.length > WAIT_UP_TO;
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
          {summaries.length === 0 ? (
            "No containers: the dump has workloads, and none of their Pods."
          ) : (
            <>
              {plural(summaries.length, "container")}:{" "}
              {broken > 0 ? (
                <strong className="font-medium text-bad">{formatCount(broken)} broken</strong>
              ) : (
                "none recorded as broken"
              )}
              , {formatCount(running)} running
            </>
          )}
        </p>
      </PageHead>
      {error && <Failure error={error} retry={reload} />}
      {causes && causes.length > 0 && <CauseList causes={causes} />}
      {!isSettled && <Loading />}
      <SnapshotNotes overview={overview} />

      {summaries.length > 0 && isSettled && (
        <>
          <Tabs tabs={tabs} />
          <Suspense fallback={<Loading />}>
            {tab === "containers" && withTable && <ContainerTable id={id} summaries={summaries} />}
            {tab === "timeline" && <FleetTimeline summaries={summaries} />}
            {tab === "map" && <StackTab id={id} />}
            {tab === "shared" && <SharedMountsTab id={id} />}
          </Suspense>
        </>
      )}
    </>
  );
}
