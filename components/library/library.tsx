import { useView } from "@/components/hooks/use-view";
import { SearchBox } from "@/components/ui/controls";
import type { Column } from "@/components/ui/data-table";
import { IconButton } from "@/components/ui/icon-button";
import { lazyView } from "@/components/ui/lazy-view";
import { PageLink } from "@/components/ui/links";
import { Panel } from "@/components/ui/panel";
import { Empty } from "@/components/ui/states";
import type { LibraryItem } from "@/lib/browser/library";
import { History, Pencil, Trash2 } from "lucide-react";
import { Suspense, useEffect, useMemo, useRef, useState, type ReactElement } from "react";
import { ComparePicked, SnapshotTable } from "./snapshot-table";

const DetailsDialog = lazyView(() => import("./details-dialog"));
const RemoveDialog = lazyView(() => import("./remove-dialog"));

const PLACES = { local: "This browser", shared: "Shared link", collection: "Collection" };

export function Library({ items }: { items: LibraryItem[] }): ReactElement {
  const query = useView().get("q")?.toLowerCase() ?? "";
  const [picked, setPicked] = useState<string[]>([]);
  const [dialog, setDialog] = useState<{ edit?: LibraryItem; remove?: LibraryItem }>({});
  const [now] = useState(Date.now);
  const rows = useMemo(
    () =>
      items.filter(({ title, note, searchText }) =>
        query.split(/\s+/).every((word) => `${title} ${note ?? ""} ${searchText}`.toLowerCase().includes(word)),
      ),
    [items, query],
  );
  const close = (): void => setDialog({});

  const table = useRef<HTMLDivElement>(null);
  const removing = useRef<{ id: string; position: number }>(null);
  const removeButtons = (): HTMLElement[] => [
    ...(table.current?.querySelectorAll<HTMLElement>("[title=Remove]") ?? []),
  ];
  // The focus was on a button of the row that has gone.
  useEffect(() => {
    const { id, position = 0 } = removing.current ?? {};
    if (!id || dialog.remove || items.some((item) => item.id === id)) return;
    removing.current = null;
    const buttons = removeButtons();
    if (document.activeElement === document.body) (buttons[position] ?? buttons.at(-1))?.focus();
  }, [items, dialog]);

  const columns: Column<LibraryItem>[] = [
    {
      id: "place",
      header: "Where",
      className: "w-32 max-lg:hidden",
      value: ({ kind }) => kind,
      cell: ({ kind, expiresAt, key, comparison }) => (
        <span className={kind === "local" ? "tag" : "tag bg-accent-soft text-accent"}>
          {expiresAt && Date.parse(expiresAt) < now
            ? "Expired link"
            : key
              ? "Encrypted link"
              : comparison
                ? "Comparison"
                : PLACES[kind]}
        </span>
      ),
    },
    {
      id: "actions",
      header: "Actions",
      quiet: true,
      className: "w-20",
      cell: (item) => (
        <div className="flex">
          <IconButton
            label={`Rename ${item.title}`}
            title="Rename"
            Icon={Pencil}
            onClick={() => setDialog({ edit: item })}
          />
          <IconButton
            label={`Remove ${item.title}`}
            title="Remove"
            Icon={Trash2}
            onClick={({ currentTarget }) => {
              removing.current = { id: item.id, position: removeButtons().indexOf(currentTarget) };
              setDialog({ remove: item });
            }}
          />
        </div>
      ),
    },
  ];
  const tools = (
    <>
      <ComparePicked rows={items.filter(({ id }) => picked.includes(id))} />
      <SearchBox label="Search the library" />
      <PageLink href="/history" className="button">
        <History aria-hidden />
        History
      </PageLink>
    </>
  );
  return (
    <Panel title="Library" tools={tools}>
      <div ref={table}>
        <SnapshotTable
          rows={rows}
          picked={picked}
          onPick={setPicked}
          sortKey="sort"
          moreColumns={columns}
          fallbackTime={({ kind }) => (kind === "shared" ? "uploaded" : "first opened")}
          empty={<Empty title="Nothing in the library matches this search" />}
        />
      </div>
      <Suspense>
        {dialog.edit && <DetailsDialog item={dialog.edit} onClose={close} />}
        {dialog.remove && <RemoveDialog item={dialog.remove} onClose={close} />}
      </Suspense>
    </Panel>
  );
}
