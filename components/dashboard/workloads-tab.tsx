import { useAsync } from "@/components/hooks/use-async";
import { useQuery, useView } from "@/components/hooks/use-view";
import { FilterSelect, SearchBox } from "@/components/ui/controls";
import { DataTable, pickColumn, type Column } from "@/components/ui/data-table";
import { Panel } from "@/components/ui/panel";
import { Empty, Loading } from "@/components/ui/states";
import { HealthLabel } from "@/components/ui/status";
import { Inline } from "@/components/ui/text";
import { Before } from "@/components/ui/time";
import { engine } from "@/lib/browser/engine";
import { urgencyOf } from "@/lib/diagnosis/health";
import { unique } from "@/lib/util/group";
import { plural } from "@/lib/util/text";
import { formatCount } from "@/lib/util/units";
import type { Dashboard } from "@/lib/views/dashboard/workloads";
import type { Summary } from "@/lib/views/summary";
import clsx from "clsx";
import { ChevronRight } from "lucide-react";
import { useMemo, type ReactElement } from "react";
import { PickedBar } from "./picked-bar";
import { Name, nameOf, Several } from "./workload-cells";
import {
  GROUPINGS,
  imagesOf,
  lastChange,
  linesOf,
  nodesOf,
  replicaLines,
  restartsOf,
  STATES,
  type WorkloadLine,
} from "./workload-lines";

export function WorkloadsTab({
  id,
  summaries,
  dashboard,
}: {
  id: string;
  summaries: Summary[];
  dashboard: Dashboard;
}): ReactElement {
  const { workloads, namespaces, now, isCaptureTime } = dashboard;
  const view = useView();
  const query = useQuery();
  const { data: matches, loading } = useAsync(query, async () => (query ? engine("search", id, query) : undefined));
  const byKey = useMemo(() => new Map(summaries.map((summary) => [summary.key, summary])), [summaries]);
  const [namespace, state] = [view.get("namespace"), view.get("state")];
  const grouping = view.get("group");
  const lines = useMemo(
    () => linesOf(workloads, byKey, { query, matches, namespace, state }, grouping),
    [workloads, byKey, query, matches, namespace, state, grouping],
  );
  const listed = (name: string): string[] => unique(view.get(name)?.split(",") ?? []);
  const [picked, toggled] = [listed("picked").filter((key) => byKey.has(key)), listed("open")];
  const setPicked = (keys: string[]): void => view.set({ picked: keys.join() });
  // A lone workload has nothing to be folded among.
  const isOpen = (line: WorkloadLine): boolean =>
    line.replicas.length > 1 && toggled.includes(line.id) !== (workloads.length === 1);
  const toggle = ({ id }: WorkloadLine): void =>
    view.set({ open: (toggled.includes(id) ? toggled.filter((other) => other !== id) : [...toggled, id]).join() });

  const hasPods = summaries.some(({ workload }) => workload?.pod);
  const scope = hasPods ? "namespace" : "project";
  const columns: Column<WorkloadLine>[] = [
    {
      ...pickColumn<WorkloadLine>(
        picked,
        setPicked,
        (line) => (isOpen(line) && !line.isReplica ? null : (line.replicas[0]?.key ?? null)),
        nameOf,
      ),
      className: "w-9",
    },
    {
      id: "name",
      header: "Workload",
      value: nameOf,
      cell: (line) => (
        <Name line={line} match={query && matches?.get(line.replicas[0]?.key ?? "")}>
          {line.replicas.length > 1 && (
            <button
              className="icon-button -my-0.5 size-6!"
              aria-expanded={isOpen(line)}
              aria-label={`The ${line.replicas.length} containers of ${nameOf(line)}`}
              onClick={() => toggle(line)}
            >
              <ChevronRight className={clsx(isOpen(line) && "rotate-90")} aria-hidden />
            </button>
          )}
        </Name>
      ),
    },
    {
      id: "namespace",
      header: hasPods ? "Namespace" : "Project",
      className: "w-[11%] max-lg:hidden",
      isFilled: ({ workload }) => Boolean(workload.place.namespace) && grouping !== "namespace",
      value: ({ workload }) => workload.namespace ?? "",
      cell: ({ workload: { namespace }, isReplica }) =>
        !isReplica && (
          <span className="block truncate text-muted" title={namespace ?? ""}>
            <Inline text={namespace ?? ""} />
          </span>
        ),
    },
    {
      id: "ready",
      header: "Ready",
      className: "w-14",
      value: ({ workload: { ready } }) => (ready ? ready.count - ready.wanted : 1),
      cell: ({ workload: { ready }, isWhole, isReplica }) =>
        ready &&
        isWhole &&
        !isReplica && (
          <span className={clsx("tabular-nums", ready.count < ready.wanted ? "font-semibold" : "text-muted")}>
            {ready.count}/{ready.wanted}
          </span>
        ),
    },
    {
      id: "verdict",
      header: "State",
      className: "w-[44%] md:w-[27%]",
      value: ({ health }) => urgencyOf(health),
      cell: ({ health }) => (
        <div className="flex">
          <HealthLabel {...health} />
        </div>
      ),
    },
    {
      id: "restarts",
      header: "Restarts",
      className: "w-18 max-md:hidden",
      value: (line) => restartsOf(line) ?? -1,
      cell: (line) => (
        <span className={clsx("tabular-nums", !restartsOf(line) && "text-muted")}>
          {restartsOf(line) === null ? "—" : formatCount(restartsOf(line) ?? 0)}
        </span>
      ),
    },
    {
      id: "node",
      header: "Node",
      className: "w-[9%] max-lg:hidden",
      isFilled: ({ replicas }) => replicas.some(({ node }) => node),
      value: (line) => nodesOf(line).join(),
      cell: (line) => <Several texts={nodesOf(line)} many="nodes" />,
    },
    {
      id: "image",
      header: "Image",
      className: "w-[12%] max-xl:hidden",
      value: (line) => imagesOf(line).join(),
      cell: (line) => <Several texts={imagesOf(line)} many="images" />,
    },
    {
      id: "since",
      header: "Last change",
      className: "w-32 max-md:hidden",
      value: lastChange,
      cell: (line) => lastChange(line) > 0 && <Before time={lastChange(line)} now={now} />,
    },
  ];

  const groupings = [
    ["namespace", `By ${scope}`],
    ...(hasPods
      ? ([
          ["node", "By node"],
          ["pod", "By Pod"],
        ] as const)
      : []),
    ["image", "By image"],
  ] as const;
  const tools = (
    <>
      <SearchBox wide label={`Search names, ${hasPods ? "nodes, " : ""}env, args`} />
      <FilterSelect
        name="state"
        all="Any state"
        options={Object.entries(STATES).map(([name, { label }]) => [name, label] as const)}
      />
      {namespaces.length > 1 && (
        <FilterSelect
          name="namespace"
          all={`All ${scope}s`}
          options={namespaces.map((name) => [name, name] as const)}
        />
      )}
      <FilterSelect name="group" all="No groups" options={[...groupings]} />
    </>
  );
  const shown = new Set(lines.map((line) => line.id)).size;
  const hint =
    shown < workloads.length
      ? `${formatCount(shown)} of ${formatCount(workloads.length)}`
      : now > 0 && `As of ${isCaptureTime ? "the capture" : "the last time recorded"}`;

  return (
    <Panel title="Workloads" hint={hint} tools={tools}>
      <DataTable<WorkloadLine>
        label="Workloads"
        rows={lines}
        columns={columns}
        sortKey="sort"
        pin={{
          column: "verdict",
          keyOf: ({ replicas }) => replicas[0]?.summary.key,
          targetOf: (line) =>
            `${line.isReplica ? "Container" : "Workload"} ${[line.workload.place.namespace, nameOf(line)].filter(Boolean).join("/")}`,
        }}
        childrenOf={(line) => (isOpen(line) ? replicaLines(line) : [])}
        rowClass={({ isReplica }) => isReplica && "bg-ground"}
        group={
          grouping && grouping in GROUPINGS
            ? {
                keyOf: ({ group }) => group,
                heading: (name, members) => (
                  <>
                    <Inline text={name} />{" "}
                    <span className="font-normal text-muted">{plural(members.length, "workload")}</span>
                  </>
                ),
              }
            : undefined
        }
        empty={query && loading ? <Loading label="Searching" /> : <Empty title="No workload matches" />}
      />
      {picked.length > 0 && <PickedBar id={id} keys={picked} onClear={() => setPicked([])} />}
    </Panel>
  );
}
