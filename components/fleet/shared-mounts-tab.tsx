import type { ReactElement, ReactNode } from "react";
import { useEngine } from "@/components/hooks/use-async";
import { useView } from "@/components/hooks/use-view";
import { SearchBox } from "@/components/ui/controls";
import { DataTable, type Column } from "@/components/ui/data-table";
import { Panel } from "@/components/ui/panel";
import { Empty, Failure, Loading } from "@/components/ui/states";
import { Value } from "@/components/ui/text";
import type { SharedMount } from "@/lib/analysis/shared-mounts";
import { formatCount } from "@/lib/util/units";
import { ContainerLink } from "./container-link";

const MOST_USERS = 8;

function usersColumn(
  id: string,
  header: string,
  isIncluded: (readOnly: boolean | null) => boolean,
): Column<SharedMount> {
  const usersOf = ({ users }: SharedMount): SharedMount["users"] =>
    users.filter(({ readOnly }) => isIncluded(readOnly));
  const cell = (mount: SharedMount): ReactNode => {
    const users = usersOf(mount);
    return (
      <ul className="-my-0.5 leading-6">
        {users.slice(0, MOST_USERS).map(({ key, name, destination, readOnly }) => (
          <li key={`${key} ${destination}`}>
            <ContainerLink to={key} tab="mounts">
              {name}
            </ContainerLink>{" "}
            <span className="mono text-muted">{destination}</span>{" "}
            {readOnly === null && <span className="tag">mode not recorded</span>}
          </li>
        ))}
        {users.length > MOST_USERS && <li className="text-muted">and {formatCount(users.length - MOST_USERS)} more</li>}
        {users.length === 0 && <li className="text-muted">none</li>}
      </ul>
    );
  };
  return {
    id,
    header,
    cell,
    value: (mount) =>
      usersOf(mount)
        .map(({ name }) => name)
        .join(" "),
  };
}

const COLUMNS: Column<SharedMount>[] = [
  {
    id: "source",
    header: "Source",
    value: ({ source }) => source,
    cell: ({ source, type }) => (
      <>
        <Value text={source} /> {type && <span className="tag">{type}</span>}
      </>
    ),
  },
  usersColumn("writers", "Can write", (readOnly) => !readOnly),
  usersColumn("readers", "Read-only", (readOnly) => readOnly === true),
];

export default function SharedMountsTab({ id }: { id: string }): ReactElement {
  const { data, error, reload } = useEngine("stack", id);
  const query = useView().get("q");
  if (error) return <Failure error={error} retry={reload} />;
  return (
    <Panel
      title="Shared mounts"
      hint="Host paths and volumes that more than one container mounts"
      tools={<SearchBox label="Filter mounts" />}
    >
      {data ? (
        <DataTable
          label="Shared mounts"
          rows={data.sharedMounts}
          columns={COLUMNS}
          sortKey="sort"
          filter={query}
          empty={<Empty title="No two containers share a mount" />}
        />
      ) : (
        <Loading />
      )}
    </Panel>
  );
}
