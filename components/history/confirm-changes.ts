import { engine } from "@/lib/browser/engine";
import type { ContainerRef } from "@/lib/browser/worker/comparisons";
import type { Row } from "@/lib/compare/change";
import type { History, Transition } from "@/lib/history/history";
import type { Observation } from "@/lib/history/observe";

/** Each one loads two snapshots. */
const MOST_COMPARED = 20;

export interface ConfirmedHistory extends History {
  /** With the changes that the comparison shows, where the two were compared. */
  transitions: (Transition & { rows?: Row[] })[];
}

export const refOf = ({ snapshot, summary }: Observation): ContainerRef => ({ id: snapshot, key: summary.key });

/** Keeps the latest transitions only if their comparison shows a change, so that the two views cannot disagree. */
export async function confirmChanges(history: History): Promise<ConfirmedHistory> {
  const transitions: ConfirmedHistory["transitions"] = [];
  for (const [i, transition] of history.transitions.entries()) {
    const isRecent = i >= history.transitions.length - MOST_COMPARED;
    const rows = isRecent
      ? await engine("changesBetween", refOf(transition.before), refOf(transition.after)).catch(() => undefined)
      : undefined;
    if (rows ? rows.length > 0 : transition.isLikely) transitions.push({ ...transition, rows });
  }
  return { ...history, transitions };
}
