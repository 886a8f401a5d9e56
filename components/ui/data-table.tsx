import {
  columnFilteringFeature,
  createColumnHelper,
  createFilteredRowModel,
  createSortedRowModel,
  filterFn_includesString,
  globalFilteringFeature,
  rowSortingFeature,
  sortFn_alphanumeric,
  sortFn_basic,
  tableFeatures,
  useTable,
} from "@tanstack/react-table";
import clsx from "clsx";
import { ArrowDown, ArrowUp } from "lucide-react";
import { useMemo, type ReactElement, type ReactNode } from "react";
import { useRows } from "@/components/hooks/use-rows";
import { useView } from "@/components/hooks/use-view";
import { PinButton, PinNote, useCited } from "@/components/pins/pin-parts";
import { groupBy } from "@/lib/util/group";
import { Empty } from "./states";

const features = tableFeatures({
  rowSortingFeature,
  columnFilteringFeature,
  globalFilteringFeature,
  sortedRowModel: createSortedRowModel(),
  filteredRowModel: createFilteredRowModel(),
  sortFns: { alphanumeric: sortFn_alphanumeric, basic: sortFn_basic },
  filterFns: { includesString: filterFn_includesString },
});
const helper = createColumnHelper<typeof features, { item: unknown }>();

export interface Column<Row> {
  id: string;
  header: ReactNode;
  /** What it is sorted and filtered by. Without it the column is neither. */
  value?: (row: Row) => string | number;
  cell: (row: Row) => ReactNode;
  /** Its width, and at which widths it is hidden. */
  className?: string;
  /** The header is only for screen readers. */
  quiet?: boolean;
  /** The column is left out if this holds for no row. */
  isFilled?: (row: Row) => boolean;
}

interface Props<Row> {
  label: string;
  rows: Row[];
  columns: Column<Row>[];
  /** The key in the URL for its order. Without one it cannot be sorted. */
  sortKey?: string;
  filter?: string | null;
  /** Rows with the same key stand together under one heading. */
  group?: { keyOf: (row: Row) => string; heading: (key: string, rows: Row[]) => ReactNode };
  /** Rows that stand under one, whatever the order. */
  childrenOf?: (row: Row) => Row[];
  rowClass?: (row: Row) => string | false | undefined;
  /** The row to mark and scroll to. */
  isCurrent?: (row: Row) => boolean;
  /** What to call a row that a note can be pinned to, and the column that shows the note. */
  pin?: { column: string; targetOf: (row: Row) => string; keyOf?: (row: Row) => string | undefined };
  /** Inside something that scrolls by itself, such as a dialog. */
  nested?: boolean;
  empty?: ReactNode;
}

export function DataTable<Row>({
  label,
  rows,
  columns: offered,
  sortKey,
  filter,
  group,
  childrenOf,
  rowClass,
  isCurrent,
  pin,
  nested,
  empty,
}: Props<Row>): ReactElement {
  const view = useView();
  const cited = useCited();
  const columns = offered.filter(({ isFilled }) => !isFilled || rows.some(isFilled));
  const order = sortKey ? view.get(sortKey) : null;
  const keyed = columns.filter(({ value }) => value);
  const keyedIds = String(keyed.map(({ id }) => id));
  const data = useMemo(() => rows.map((item) => ({ item })), [rows]);
  const definitions = useMemo(
    () =>
      helper.columns(
        keyed.map(({ id, value }) =>
          helper.accessor(({ item }) => value?.(item as Row), {
            id,
            sortFn: rows[0] && typeof value?.(rows[0]) === "number" ? "basic" : "alphanumeric",
          }),
        ),
      ),
    // eslint-disable-next-line react-hooks/exhaustive-deps -- Callers write their columns inline; a column's `value` depends only on its id.
    [keyedIds, rows],
  );
  const sorting = useMemo(() => {
    const id = order?.replace(/^-/, "");
    return id && keyedIds.split(",").includes(id) ? [{ id, desc: order !== id }] : [];
  }, [order, keyedIds]);
  const table = useTable({
    features,
    columns: definitions,
    data,
    globalFilterFn: "includesString",
    state: { sorting, globalFilter: filter ?? "" },
  });

  // The row model of thousands of rows takes a while, so it is made only once there is something for it to do.
  const items =
    sorting.length > 0 || filter ? table.getRowModel().rows.map(({ original }) => original.item as Row) : rows;
  const lines: ({ row: Row } | { heading: () => ReactNode })[] = [];
  for (const [key, members] of group ? groupBy(items, group.keyOf) : [["", items] as const]) {
    if (group) lines.push({ heading: () => group.heading(key, members) });
    for (const row of members) {
      lines.push({ row });
      for (const child of childrenOf?.(row) ?? []) lines.push({ row: child });
    }
  }
  const isMarked = (row: Row): boolean => isCurrent?.(row) || (cited !== undefined && pin?.targetOf(row) === cited);
  const current = lines.findIndex((line) => "row" in line && isMarked(line.row));
  const { attach, measure, indexes, spaceAbove, spaceBelow } = useRows(nested ? 0 : lines.length, 37, current);

  if (lines.length === 0)
    return <>{filter ? <Empty title="Nothing matches this search" /> : (empty ?? <Empty title="None" />)}</>;
  return (
    <table
      className="w-full table-fixed border-separate border-spacing-0 text-left"
      aria-label={label}
      aria-rowcount={lines.length + 1}
    >
      <thead className="sticky top-0 z-10 bg-panel">
        <tr aria-rowindex={1}>
          {columns.map(({ id, header, value, className, quiet }) => {
            const direction = sorting[0]?.id !== id ? undefined : sorting[0].desc ? "descending" : "ascending";
            const Arrow = direction === "descending" ? ArrowDown : ArrowUp;
            return (
              <th
                key={id}
                scope="col"
                aria-sort={direction}
                className={clsx("h-9 border-b px-2 text-xs font-medium text-muted first:pl-4 last:pr-4", className)}
              >
                {sortKey && value ? (
                  <button
                    type="button"
                    className="group inline-flex min-h-6 items-center gap-1 hover:text-ink"
                    onClick={() =>
                      view.set({ [sortKey]: !direction ? id : direction === "ascending" ? `-${id}` : null })
                    }
                  >
                    {header}
                    <Arrow className={clsx("size-3!", !direction && "opacity-0 group-hover:opacity-50")} aria-hidden />
                  </button>
                ) : (
                  <div className={clsx(quiet && "sr-only")}>{header}</div>
                )}
              </th>
            );
          })}
        </tr>
      </thead>
      <tbody ref={attach}>
        {spaceAbove > 0 && <tr aria-hidden style={{ height: spaceAbove }} />}
        {(nested ? lines.map((_, i) => i) : indexes).map((index) => {
          const line = lines[index];
          return (
            line && (
              <tr
                key={index}
                ref={measure}
                data-index={index}
                aria-rowindex={index + 2}
                tabIndex={index === current ? -1 : undefined}
                aria-current={index === current || undefined}
                className={clsx(
                  "group/row align-top -outline-offset-2 last:*:border-b-0",
                  "row" in line
                    ? index === current
                      ? "bg-accent-soft"
                      : rowClass?.(line.row) || "hover:bg-sunken/50"
                    : "bg-sunken",
                )}
              >
                {"row" in line
                  ? columns.map(({ id, cell, className }) => (
                      <td key={id} className={clsx("border-b px-2 py-2 first:pl-4 last:pr-4", className)}>
                        {pin?.column === id && (
                          <PinButton target={pin.targetOf(line.row)} about={pin.keyOf?.(line.row)} />
                        )}
                        {cell(line.row)}
                        {pin?.column === id && <PinNote target={pin.targetOf(line.row)} className="mt-1" />}
                      </td>
                    ))
                  : // One cell a column, because a span would also count the columns that a narrow screen hides.
                    columns.map(({ id, className }, i) => (
                      <td key={id} className={clsx("h-8 border-b text-xs font-semibold", i === 0 ? "pl-4" : className)}>
                        {i === 0 && (
                          <div className="flex h-8 w-max max-w-[80vw] items-center gap-2 overflow-hidden whitespace-nowrap">
                            {line.heading()}
                          </div>
                        )}
                      </td>
                    ))}
              </tr>
            )
          );
        })}
        {spaceBelow > 0 && <tr aria-hidden style={{ height: spaceBelow }} />}
      </tbody>
    </table>
  );
}

/** A column of checkboxes. */
export function pickColumn<Row>(
  picked: string[],
  onChange: (picked: string[]) => void,
  keyOf: (row: Row) => string | null,
  nameOf: (row: Row) => string,
): Column<Row> {
  return {
    id: "pick",
    header: "Pick",
    quiet: true,
    className: "w-10",
    cell(row) {
      const key = keyOf(row);
      return (
        key !== null && (
          <input
            type="checkbox"
            className="mt-0.5 block"
            aria-label={`Pick ${nameOf(row)}`}
            checked={picked.includes(key)}
            onChange={({ target }) =>
              onChange(target.checked ? [...picked, key] : picked.filter((other) => other !== key))
            }
          />
        )
      );
    },
  };
}
