import { useEngine } from "@/components/hooks/use-async";
import { useView } from "@/components/hooks/use-view";
import { mountFilter } from "@/components/mounts/mount-filter";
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

const textOf = ({ place, destination }: StorageUser): string => `${place.name} ${destination}`;

function usersColumn(
  id: string,
  header: string,
  isIncluded: (readOnly: boolean | null) => boolean,
  filter: string | null,
): Column<StorageRow> {
  const usersOf = ({ users }: StorageRow): StorageUser[] => users.filter(({ readOnly }) => isIncluded(readOnly));
  // What a search found must not stay folded.
  const isMatch = (user: StorageUser): boolean =>
    textOf(user)
      .toLowerCase()
      .includes(filter?.toLowerCase() ?? "");
  return {
    id,
    header,
    isFilled: (row) => usersOf(row).length > 0,
    value: (row) => usersOf(row).map(textOf).join(" "),
    cell: (row) => (
      <div className="-my-0.5 leading-6">
        <Few items={usersOf(row).sort((a, b) => Number(isMatch(b)) - Number(isMatch(a)))} most={MOST_USERS}>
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

const columnsFor = (filter: string | null): Column<StorageRow>[] => [
  {
    id: "source",
    header: "Source",
    className: "w-2/5",
    value: ({ name, source, type, namespace, backing }) =>
      [name, source, type, namespace, ...backing.flatMap(({ place, detail }) => [place.name, detail])].join(" "),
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
  usersColumn("writers", "Not read-only", (readOnly) => !readOnly, filter),
  usersColumn("readers", "Read-only", (readOnly) => readOnly === true, filter),
];

export default function StorageTab({ id }: { id: string }): ReactElement {
  const loaded = useEngine("storage", id);
  const view = useView();
  const onlyShared = view.get("only") !== null;
  const rows = useMemo(
    () => loaded.data?.filter(({ isShared }) => isShared || !onlyShared) ?? [],
    [loaded.data, onlyShared],
  );
  const filter = mountFilter(
    view.get("q"),
    rows.flatMap(({ source, users }) => [source, ...users.map(({ destination }) => destination)]),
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
            columns={columnsFor(filter)}
            sortKey="sort"
            filter={filter}
            empty={<Empty title={onlyShared ? "No two containers share a mount" : "No mount is recorded"} />}
          />
        )}
      </Await>
    </Panel>
  );
}
