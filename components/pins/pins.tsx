import { createContext, Suspense, use, useState, type ReactElement, type ReactNode } from "react";
import { useLibraryItem } from "@/components/hooks/use-library";
import { useView } from "@/components/hooks/use-view";
import { lazyView } from "@/components/ui/lazy-view";
import { changeItem } from "@/lib/browser/library";
import type { Overview } from "@/lib/browser/worker/reader";
import { MAX_PINS, type Pin } from "@/lib/model/pin";
import { randomId } from "@/lib/util/random";

const PinDialog = lazyView(() => import("./pin-dialog"));

const VIEW_KEYS = ["c", "tab", "ac", "bc", "against"] as const;

interface PinBoard {
  /** Those of this snapshot, or of this comparison. */
  pins: Pin[];
  /** Undefined on a link, which cannot be changed. */
  edit?: (subject: Pick<Pin, "target" | "about">) => void;
}

const Context = createContext<PinBoard>({ pins: [] });

export const usePins = (): PinBoard => use(Context);

/** The notes of a snapshot, or with `other` of a comparison. Those of a local one are in the library. */
export function Pins({
  overview,
  other,
  children,
}: {
  overview: Overview;
  other?: Overview;
  children: ReactNode;
}): ReactElement {
  const view = useView();
  const [editing, setEditing] = useState<Pick<Pin, "target" | "about">>();
  const [ours, theirs] = [
    useLibraryItem(overview.id)?.pins ?? overview.pins,
    useLibraryItem(other?.id ?? "")?.pins ?? other?.pins ?? [],
  ];
  const isWith = (partner: Overview | undefined) => (pin: Pin) =>
    partner ? pin.with === partner.id || pin.with === "shared" : pin.with === undefined;
  const swapped =
    other && other.id !== overview.id
      ? theirs
          .filter(isWith(overview))
          .map((pin) => ({ ...pin, view: { ...pin.view, ac: pin.view.bc, bc: pin.view.ac } }))
      : [];
  const pins = [...ours.filter(isWith(other)), ...swapped];
  const known = pins.find(({ target }) => target === editing?.target);

  const save = async (text: string): Promise<void> => {
    const owner = known && swapped.includes(known as (typeof swapped)[number]) && other ? other : overview;
    const place = Object.fromEntries(
      VIEW_KEYS.flatMap((key) => (view.get(key) ? [[key, view.get(key)]] : [])),
    ) as Pin["view"];
    await changeItem(owner.id, (item) => {
      const all = item?.pins ?? [];
      if (!known && all.length >= MAX_PINS) throw new Error(`A snapshot takes ${MAX_PINS} notes. Remove one first.`);
      const changed = known
        ? all.map((pin) => (pin.id === known.id ? { ...pin, text } : pin))
        : [...all, { id: randomId(6), target: "", ...editing, text, view: place, with: other?.id }];
      return item && { ...item, pins: changed.filter((pin) => pin.text !== "") };
    });
    setEditing(undefined);
  };

  return (
    <Context value={{ pins, edit: overview.place === "local" ? setEditing : undefined }}>
      {children}
      <Suspense>
        {editing !== undefined && (
          <PinDialog
            target={editing.target}
            text={known?.text ?? ""}
            onSave={save}
            onClose={() => setEditing(undefined)}
          />
        )}
      </Suspense>
    </Context>
  );
}
