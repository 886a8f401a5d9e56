import type { TabProps } from "@/components/container/tab-props";
import { Incomplete, Unrecorded } from "@/components/container/unrecorded";
import { useView } from "@/components/hooks/use-view";
import { SearchBox } from "@/components/ui/controls";
import { Copyable } from "@/components/ui/copy";
import { DataTable, type Column } from "@/components/ui/data-table";
import { ViewLink } from "@/components/ui/links";
import { Panel } from "@/components/ui/panel";
import { sourceColumn } from "@/components/ui/place-links";
import { Referents } from "@/components/ui/referents";
import { Empty } from "@/components/ui/states";
import { Inline, Middle, NotRecorded, Value } from "@/components/ui/text";
import type { MountUse } from "@/lib/graph/mounts";
import { fullName, isAnonymousVolume } from "@/lib/model/container";
import { plural } from "@/lib/util/text";
import type { Referent } from "@/lib/views/container/references";
import { CornerDownRight } from "lucide-react";
import { useMemo, type ReactElement, type ReactNode } from "react";
import { mountFilter } from "./mount-filter";

const MOST_USERS = 8;

const modeOf = ({ readOnly }: MountUse): string => (readOnly === null ? "" : readOnly ? "read-only" : "read-write");
const sourceOf = ({ type, name, source }: MountUse): string | null =>
  type === "volume" ? (name ?? source) : (source ?? name);

type Row = MountUse & { backing: Referent[] };

function Origin(mount: Row): ReactNode {
  const source = sourceOf(mount);
  return (
    <Copyable text={mount.source ?? source} label={`the source of ${mount.destination}`}>
      {source ? (
        <Middle text={source} tail={20} />
      ) : mount.type === "tmpfs" ? (
        <span className="text-muted">memory</span>
      ) : (
        <NotRecorded />
      )}
      <p className="mono text-muted empty:hidden">
        <Inline text={mount.options.join(",")} />
      </p>
      <Referents referents={mount.backing} />
    </Copyable>
  );
}

function Users({ flags, variables }: MountUse): ReactNode {
  const users = [...flags.map((row) => ({ tab: "args", row })), ...variables.map((row) => ({ tab: "env", row }))];
  return (
    <div className="flex flex-wrap gap-x-3 font-mono text-xs/6 lg:-my-0.5">
      {users.slice(0, MOST_USERS).map((to, i) => (
        <ViewLink key={i} to={to} className="link wrap-anywhere">
          {to.row}
        </ViewLink>
      ))}
      {users.length > MOST_USERS && <span className="font-sans text-muted">and {users.length - MOST_USERS} more</span>}
    </div>
  );
}

const COLUMNS: Column<Row>[] = [
  {
    id: "destination",
    header: "Destination",
    value: ({ destination }) => destination,
    cell: (mount) => (
      <div className="flex gap-1" style={{ paddingLeft: Math.min(Math.max(mount.depth - 1, 0), 4) * 14 }}>
        {mount.inside && (
          <CornerDownRight className="mt-0.5 size-3.5! text-muted" aria-label={`Inside ${mount.inside}`} />
        )}
        <div className="min-w-0 flex-1">
          <Value text={mount.destination} />{" "}
          {mount.injectedBy && <span className="tag">added by the {mount.injectedBy}</span>}
          <div className="text-muted md:hidden">
            <Origin {...mount} />
          </div>
          <div className="lg:hidden">
            <Users {...mount} />
          </div>
        </div>
      </div>
    ),
  },
  {
    id: "source",
    header: "Source",
    className: "max-md:hidden",
    value: (mount) => `${sourceOf(mount) ?? ""} ${mount.source ?? ""}`,
    cell: (mount) => <Origin {...mount} />,
  },
  {
    id: "type",
    header: "Type",
    className: "w-28 max-sm:hidden",
    value: ({ type }) => type ?? "",
    cell: (mount) =>
      mount.type ? (
        <span className="wrap-anywhere">
          {isAnonymousVolume(mount) ? "anonymous volume" : mount.type.replace("persistentVolumeClaim", "claim")}
        </span>
      ) : (
        <NotRecorded />
      ),
  },
  {
    id: "mode",
    header: "Mode",
    className: "w-24",
    value: modeOf,
    cell: (mount) => <span className="whitespace-nowrap">{modeOf(mount) || <NotRecorded />}</span>,
  },
  {
    id: "propagation",
    header: "Propagation",
    className: "w-28 max-xl:hidden",
    value: ({ propagation }) => propagation ?? "",
    cell: ({ propagation }) => <span className="text-muted">{propagation ?? "—"}</span>,
  },
  {
    id: "users",
    header: "Used by",
    isFilled: ({ flags, variables }) => flags.length + variables.length > 0,
    className: "w-1/5 max-lg:hidden",
    value: ({ flags, variables }) => [...flags, ...variables].join(" "),
    cell: (mount) => <Users {...mount} />,
  },
  sourceColumn(({ destination }) => destination),
];

export function MountsTab({ report, resolved }: TabProps): ReactElement {
  const { container } = report;
  const mounts = useMemo(
    () => report.mounts.map((mount) => ({ ...mount, backing: resolved?.backings.get(mount.destination) ?? [] })),
    [report, resolved],
  );
  const view = useView();
  const hint =
    mounts.length > 0 &&
    `${plural(mounts.length, "mount")}, ${mounts.filter(({ readOnly }) => readOnly).length} read-only`;
  return (
    <Panel title="Mounts" hint={hint} tools={mounts.length > 0 && <SearchBox label="Filter mounts" />}>
      {container.mounts ? (
        <DataTable
          label="Mounts"
          rows={mounts}
          columns={COLUMNS}
          sortKey="sort"
          pin={{
            column: "destination",
            targetOf: ({ destination }) => `Mount ${destination} of ${fullName(container)}`,
          }}
          filter={mountFilter(
            view.get("q"),
            mounts.flatMap(({ source, destination }) => [source, destination]),
          )}
          isCurrent={({ destination }) => destination === view.get("row")}
          empty={<Empty title="Nothing is mounted" />}
        />
      ) : (
        <Unrecorded what="its mounts" report={report} />
      )}
      <Incomplete report={report} list="mounts" />
    </Panel>
  );
}
