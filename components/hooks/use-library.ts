import { useEffect, useEffectEvent } from "react";
import { getItem, listItems, watchLibrary, type LibraryItem } from "@/lib/browser/library";
import { useAsync, type Loaded } from "./use-async";

function useWatched<Data>(key: string, load: () => Promise<Data>): Loaded<Data> {
  const loaded = useAsync(key, load);
  const reload = useEffectEvent(loaded.reload);
  useEffect(() => watchLibrary(() => reload()), []);
  return loaded;
}

/** Everything in the library, the latest first. */
export function useLibrary(): Loaded<LibraryItem[]> {
  return useWatched("items", async () =>
    (await listItems()).filter(({ isUnconfirmed }) => !isUnconfirmed).sort((a, b) => b.openedAt - a.openedAt),
  );
}

export function useLibraryItem(id: string): LibraryItem | undefined {
  return useWatched(id, () => getItem(id)).data;
}
