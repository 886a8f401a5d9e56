import { startTransition, useEffect, useState } from "react";
import { useAsync, useDebounced, type Loaded } from "@/components/hooks/use-async";
import type { Problem } from "@/lib/views/dashboard/problems";
import type { Dashboard } from "@/lib/views/dashboard/workloads";
import { engine } from "@/lib/browser/engine";
import type { Overview } from "@/lib/browser/worker/reader";

const WAIT_UP_TO = 200;
const TABLE_LAYOUT_MS = 250;

export interface LoadedDashboard {
  dashboard: Dashboard;
  /** Undefined while the cards of a large snapshot are being made. */
  problems: Problem[] | undefined;
  withTable: boolean;
}

/** Loads once it is wanted, and then keeps what it has: after Back, the browser can restore the scroll position only if the rows are there. */
export function useDashboard(
  overview: Overview | undefined,
  revision: number,
  isWanted: boolean,
): Loaded<LoadedDashboard | undefined> {
  const [wasWanted, setWanted] = useState(isWanted);
  if (isWanted && !wasWanted) setWanted(true);
  const id = wasWanted ? overview?.id : undefined;
  // Rows must not move under the pointer when the cards arrive. In a large snapshot those take too long to wait for.
  const isSmall = (overview?.summaries.length ?? 0) <= WAIT_UP_TO;
  const first = useAsync(`${id} ${revision}`, async () =>
    id
      ? { dashboard: await engine("dashboard", id), problems: isSmall ? await engine("problems", id) : undefined }
      : undefined,
  );
  // At first the table follows the heading in a task of its own, so that neither blocks the page for long. After Back
  // it must be there at once. The cards' work comes last, since it would take the processor from both.
  const [withTable, setWithTable] = useState(false);
  const isLoaded = first.data !== undefined;
  useEffect(() => startTransition(() => setWithTable(isLoaded)), [isLoaded]);
  const isTableSettled = useDebounced(withTable, TABLE_LAYOUT_MS);
  const isDue = id !== undefined && isTableSettled && !first.data?.problems;
  const later = useAsync(`${isDue} ${revision}`, async () => (isDue ? engine("problems", id) : undefined));
  const data = first.data && { ...first.data, problems: first.data.problems ?? later.data, withTable };
  return { ...(later.error ? later : first), data };
}
