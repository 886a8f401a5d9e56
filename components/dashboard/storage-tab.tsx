import { useEngine } from "@/components/hooks/use-async";
import { useView } from "@/components/hooks/use-view";
import { Check, SearchBox } from "@/components/ui/controls";
import { DataTable, type Column } from "@/components/ui/data-table";
import { Few } from "@/components/ui/few";
import { Panel } from "@/components/ui/panel";
import { NAME_LINK, PlaceLink } from "@/components/ui/place-links";
import { Referents } from "@/components/ui/referents";
import { Await, Empty } from "@/components/ui/states";
import { Inline, Value } from "@/components/ui/text";
import type { StorageRow, StorageUser } from "@/lib/views/dashboard/storage";
import { useMemo, type ReactElement } from "react";

const MOST_USERS = 4;

function usersColumn(
  id: string,
  header: string,
  isIncluded: (readOnly: boolean | null) => boolean,
): Column<StorageRow> {
  const usersOf = ({ users }: StorageRow): StorageUser[] => users.filter(({ readOnly }) => isIncluded(readOnly));
  return {
    id,
    header,
    isFilled: (row) => usersOf(row).length > 0,
    value: (row) =>
      usersOf(row)
        .map(({ place, destination }) => `${place.name} ${destination}`)
        .join(" "),
    cell: (row) => (
      <div className="-my-0.5 leading-6">
        <Few items={usersOf(row)} most={MOST_USERS}>
          {({ place, destination, readOnly }, i) => (
            <p key={i}>
              <PlaceLink place={place} tab="mounts" className={NAME_LINK} />{" "}
              <span className="mono text-muted">
                <Inline text={destination} />
              </span>{" "}
              {readOnly === null && <span className="tag">mode not recorded</span>}
            </p>
          )}
        </Few>
      </div>
    ),
  };
}

const COLUMNS: Column<StorageRow>[] = [
  {
    id: "source",
    header: "Source",
    className: "w-2/5",
    value: ({ name, type, namespace, backing }) =>
      [name, type, namespace, ...backing.flatMap(({ place, detail }) => [place.name, detail])].join(" "),
    cell: ({ name, type, namespace, backing }) => (
      <>
        <Value text={name} /> {backing.length === 0 && type && <span className="tag">{type}</span>}{" "}
        {namespace && (
          <span className="text-xs text-muted">
            <Inline text={namespace} />
          </span>
        )}
        <Referents referents={backing} />
      </>
    ),
  },
  usersColumn("writers", "Not read-only", (readOnly) => !readOnly),
  usersColumn("readers", "Read-only", (readOnly) => readOnly === true),
];

export default function StorageTab({ id }: { id: string }): ReactElement {
  const loaded = useEngine("storage", id);
  const view = useView();
  const onlyShared = view.get("only") !== null;
  const rows = useMemo(
    () => loaded.data?.filter(({ isShared }) => isShared || !onlyShared) ?? [],
    [loaded.data, onlyShared],
  );
  const tools = (
    <>
      <Check label="Only shared" checked={onlyShared} onChange={(on) => view.set({ only: on ? "shared" : null })} />
      <SearchBox label="Search mounts" />
    </>
  );
  return (
    <Panel title="Mounts" hint="What is missing or unbound first, then what is shared" tools={tools}>
      <Await loaded={loaded}>
        {() => (
          <DataTable
            label="Mounts"
            rows={rows}
            columns={COLUMNS}
            sortKey="sort"
            filter={view.get("q")}
            empty={<Empty title={onlyShared ? "No two containers share a mount" : "No mount is recorded"} />}
          />
        )}
      </Await>
    </Panel>
  );
}
