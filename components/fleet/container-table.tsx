import { GitCompareArrows } from "lucide-react";
import { useMemo, type ReactElement, type ReactNode } from "react";
import { useAsync, useDebounced } from "@/components/hooks/use-async";
import { useIsBelow } from "@/components/hooks/use-is-below";
import { useView } from "@/components/hooks/use-view";
import { FilterSelect, SearchBox } from "@/components/ui/controls";
import { DataTable, pickColumn, type Column } from "@/components/ui/data-table";
import { PageLink } from "@/components/ui/links";
import { Panel } from "@/components/ui/panel";
import { Empty, Loading } from "@/components/ui/states";
import { SeverityLabel, VerdictLabel } from "@/components/ui/status";
import { Inline, Middle, shortImage } from "@/components/ui/text";
import { Time } from "@/components/ui/time";
import { urgencyOf } from "@/lib/analysis/gist";
import type { Summary } from "@/lib/analysis/summary";
import { comparePath } from "@/lib/browser/compare-path";
import { engine } from "@/lib/browser/engine";
import { unique } from "@/lib/util/group";
import { formatCount, plural } from "@/lib/util/units";
import { ContainerLink, matchesName } from "./container-link";

const MOST_PICKED = 20;

const GROUPINGS: Record<string, { label: string; keyOf: (summary: Summary) => string | undefined }> = {
  project: {
    label: "Group by project",
    keyOf: ({ workload }) => (workload?.kind === "pod" ? undefined : workload?.group),
  },
  pod: {
    label: "Group by Pod",
    keyOf: ({ workload }) => (workload?.pod ? `${workload.group}/${workload.pod}` : undefined),
  },
  namespace: {
    label: "Group by namespace",
    keyOf: ({ workload }) => (workload?.kind === "pod" ? workload.group : undefined),
  },
};

const lastChange = ({ status, startedAt, finishedAt, createdAt }: Summary): string | null =>
  status === "running" || status === "paused" ? startedAt : (finishedAt ?? createdAt);

const worstFindings = ({ critical, warning }: Summary): ReactNode =>
  critical > 0 ? (
    <SeverityLabel severity="critical" count={critical} />
  ) : (
    warning > 0 && <SeverityLabel severity="warning" count={warning} />
  );

export function ContainerTable({ id, summaries }: { id: string; summaries: Summary[] }): ReactElement {
  const view = useView();
  const isNarrow = useIsBelow("md");
  const picked = unique(view.get("picked")?.split(",") ?? []).filter((key) => summaries.some((row) => row.key === key));
  const setPicked = (keys: string[]): void => view.set({ picked: keys.join() });
  const query = useDebounced(view.get("q")?.trim().toLowerCase() ?? "", 120);
  const { data: places, loading } = useAsync(query, async () => (query ? engine("search", id, query) : undefined));
  const [status, verdict, severity] = [view.get("status"), view.get("verdict"), view.get("severity")];
  const ordered = useMemo(() => summaries.toSorted((a, b) => urgencyOf(a) - urgencyOf(b)), [summaries]);
  const rows = useMemo(
    () =>
      ordered.filter((row) => {
        const isSevere = !severity || row.critical > 0 || (severity === "warning" && row.warning > 0);
        return (
          isSevere &&
          (!status || row.status === status) &&
          (!verdict || row.verdict === verdict) &&
          (!query || places?.has(row.key) || matchesName(row, query))
        );
      }),
    [ordered, status, verdict, severity, query, places],
  );

  const columns: Column<Summary>[] = [
    pickColumn(
      picked,
      setPicked,
      ({ key }) => key,
      ({ title }) => title,
    ),
    {
      id: "name",
      header: "Name",
      value: ({ title }) => title,
      cell: ({ key, title, workload }) => (
        <>
          <ContainerLink to={key}>
            <Inline text={title} />
          </ContainerLink>{" "}
          {workload?.role && <span className="tag">{workload.role}</span>}
          {workload?.pod && (
            <p className="truncate text-xs text-muted">
              {workload.group}/{workload.pod}
            </p>
          )}
          {query && places?.has(key) && <p className="truncate text-xs text-accent">matches {places.get(key)}</p>}
        </>
      ),
    },
    {
      id: "verdict",
      header: "Verdict",
      className: "w-[45%] md:w-[24%]",
      value: urgencyOf,
      cell: (row) => (
        <>
          <VerdictLabel {...row} />
          {isNarrow && <div className="pl-5.5">{worstFindings(row)}</div>}
        </>
      ),
    },
    {
      id: "status",
      header: "Status",
      className: "w-32 max-md:hidden",
      value: ({ status, exitCode }) => `${status ?? ""} ${exitCode ?? ""}`,
      cell: ({ status, exitCode }) => (
        <span className="text-muted">
          {status ?? "—"}
          {exitCode !== null && ` (${exitCode})`}
        </span>
      ),
    },
    {
      id: "restarts",
      header: "Restarts",
      className: "w-20 max-lg:hidden",
      value: ({ restartCount }) => restartCount ?? -1,
      cell: ({ restartCount }) => (
        <span className={restartCount ? "tabular-nums" : "text-muted"}>
          {restartCount === null ? "—" : formatCount(restartCount)}
        </span>
      ),
    },
    {
      id: "findings",
      header: "Findings",
      className: "w-28 max-md:hidden",
      value: ({ critical, warning }) => critical * 100 + warning,
      cell: (row) => !isNarrow && worstFindings(row),
    },
    {
      id: "image",
      header: "Image",
      className: "w-[18%] max-lg:hidden",
      value: ({ image }) => image ?? "",
      cell: ({ image }) =>
        image && (
          <span className="text-muted">
            <Middle text={shortImage(image)} tail={16} />
          </span>
        ),
    },
    {
      id: "since",
      header: "Since",
      className: "w-56 max-xl:hidden",
      value: (row) => Date.parse(lastChange(row) ?? "") || 0,
      cell: (row) => lastChange(row) && <Time value={lastChange(row) ?? ""} />,
    },
  ];
  const choices = (valueOf: (summary: Summary) => string | null) =>
    unique(summaries.map(valueOf))
      .flatMap((value) => (value ? [[value, value] as const] : []))
      .sort();
  const groupings = Object.entries(GROUPINGS).filter(([, { keyOf }]) => summaries.some(keyOf));
  const grouping = groupings.find(([name]) => name === view.get("group"))?.[1];
  const tools = (
    <>
      <SearchBox wide label="Search names, env, args, mounts, labels" />
      <FilterSelect name="status" all="Any status" options={choices((row) => row.status)} />
      <FilterSelect name="verdict" all="Any verdict" options={choices((row) => row.verdict)} />
      <FilterSelect
        name="severity"
        all="Any findings"
        options={[
          ["critical", "Critical"],
          ["warning", "Warning or worse"],
        ]}
      />
      {groupings.length > 0 && (
        <FilterSelect
          name="group"
          all="No groups"
          options={groupings.map(([name, { label }]) => [name, label] as const)}
        />
      )}
    </>
  );
  return (
    <Panel
      title="Containers"
      hint={rows.length < summaries.length && `${formatCount(rows.length)} of ${formatCount(summaries.length)}`}
      tools={tools}
    >
      <DataTable<Summary>
        label="Containers"
        rows={rows}
        columns={columns}
        sortKey="sort"
        group={
          grouping && {
            keyOf: (row) => grouping.keyOf(row) ?? "Others",
            heading: (name, members) => (
              <>
                {name} <span className="font-normal text-muted">{plural(members.length, "container")}</span>
              </>
            ),
          }
        }
        empty={query && loading ? <Loading label="Searching" /> : <Empty title="No container matches" />}
      />
      {picked.length > 0 && <PickedBar id={id} keys={picked} onClear={() => setPicked([])} />}
    </Panel>
  );
}

function PickedBar({ id, keys, onClear }: { id: string; keys: string[]; onClear: () => void }): ReactElement {
  const href =
    keys.length === 2
      ? comparePath({ id, key: keys[0] }, { id, key: keys[1] })
      : `/matrix?of=${keys.map((key) => `${id}:${key}`).join(",")}`;
  return (
    <div className="panel fixed bottom-4 left-1/2 z-20 flex -translate-x-1/2 items-center gap-3 py-2 pr-2 pl-4 whitespace-nowrap shadow-xl">
      {keys.length === 1
        ? "Pick another to compare"
        : keys.length > MOST_PICKED
          ? `Pick at most ${MOST_PICKED}`
          : `${keys.length} picked`}
      {keys.length > 1 && keys.length <= MOST_PICKED && (
        <PageLink href={href} className="button button-primary">
          <GitCompareArrows aria-hidden />
          Compare {keys.length}
        </PageLink>
      )}
      <button className="button" onClick={onClear}>
        Clear
      </button>
    </div>
  );
}
