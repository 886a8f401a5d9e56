/** Where a snapshot is kept. A local one is only in this browser, and can still be added to. */
export type SnapshotPlace = "local" | "shared";

const LOCAL_PREFIX = "local-";

export const PLACES = {
  local: { arrival: "first opened", pathOf: (id: string) => `/local/${id.slice(LOCAL_PREFIX.length)}` },
  shared: { arrival: "uploaded", pathOf: (id: string) => `/s/${id}` },
};

export const localId = (random: string): string => LOCAL_PREFIX + random;
export const placeOf = (id: string): SnapshotPlace => (id.startsWith(LOCAL_PREFIX) ? "local" : "shared");
export const pathOf = (id: string): string => PLACES[placeOf(id)].pathOf(id);
