import { useState, type ReactNode } from "react";
import { formatCount } from "@/lib/util/units";

const STEP = 200;

/** The first few of a list, and a button for the rest. */
export function Few<Item>({
  items,
  most,
  children,
}: {
  items: Item[];
  most: number;
  children: (item: Item, index: number) => ReactNode;
}): ReactNode {
  const [limit, setLimit] = useState(items.length > most + 1 ? most : most + 1);
  return (
    <>
      {items.slice(0, limit).map(children)}
      {items.length > limit && (
        <button type="button" className="link min-h-6 w-fit text-left text-xs" onClick={() => setLimit(limit + STEP)}>
          Show {formatCount(Math.min(items.length - limit, STEP))} more
          {items.length - limit > STEP && ` of ${formatCount(items.length - limit)}`}
        </button>
      )}
    </>
  );
}
