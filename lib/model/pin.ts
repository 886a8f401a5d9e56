/** A note that someone has attached to a cause, a row or a change. */
export interface Pin {
  id: string;
  /** What it is attached to, in words: "Variable POOL_SIZE of api". */
  target: string;
  text: string;
  /** Where that is seen: a container's key and a tab, or the keys of a compared pair. */
  view: Partial<Record<"c" | "tab" | "ac" | "bc" | "against", string>>;
  /** The key of the container that it is about, where its view shows several. */
  about?: string;
  /** For a pin in a comparison: the other snapshot's id, or `shared` once both are one link. */
  with?: string;
}

export const MAX_PINS = 50;
export const MAX_PIN_LENGTH = 1000;
