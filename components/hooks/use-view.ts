import { useSearchParams } from "next/navigation";
import { useSyncExternalStore } from "react";

/**
 * What is being looked at lives in the URL. These keys go in the query. All others can hold text from a dump or typed
 * by the person, so they go in the fragment, which a browser never sends.
 */
const QUERY_KEYS = new Set(["c", "tab", "a", "b", "ac", "bc", "pairs", "view", "unchanged", "noise", "of"]);
const CHANGED = "inspectdeck:view";

export type ViewChanges = Record<string, string | null | undefined>;

function subscribe(onChange: () => void): () => void {
  const events = ["popstate", "hashchange", CHANGED];
  for (const event of events) window.addEventListener(event, onChange);
  return () => events.forEach((event) => window.removeEventListener(event, onChange));
}

export interface View {
  get: (key: string) => string | null;
  /** Changes the view in place, as for a filter. */
  set: (changes: ViewChanges) => void;
  /** Changes the view as a step that Back undoes. */
  push: (changes: ViewChanges) => void;
  /** The address of another view. Filters and selections do not carry over. */
  href: (changes: ViewChanges) => string;
}

function addressOf(query: string, fragment: string, changes: ViewChanges): string {
  const [search, hash] = [new URLSearchParams(query), new URLSearchParams(fragment)];
  for (const [key, value] of Object.entries(changes)) {
    const place = QUERY_KEYS.has(key) ? search : hash;
    if (value) place.set(key, value);
    else place.delete(key);
  }
  const readable = (params: URLSearchParams): string =>
    params.toString().replaceAll("%2F", "/").replaceAll("%3A", ":").replaceAll("%2C", ",");
  return `?${readable(search)}${hash.size > 0 ? `#${readable(hash)}` : ""}`;
}

/** Shows another view of this page, with no request to the server. */
export function goTo(address: string, how: "pushState" | "replaceState" = "pushState"): void {
  history[how](null, "", location.pathname + address.replace(/^\?(?=#|$)/, ""));
  window.dispatchEvent(new Event(CHANGED));
}

export function useView(): View {
  const query = useSearchParams();
  const fragment = useSyncExternalStore(
    subscribe,
    () => location.hash.slice(1),
    () => "",
  );
  return {
    get: (key) => (QUERY_KEYS.has(key) ? query.get(key) : new URLSearchParams(fragment).get(key)),
    set: (changes) => goTo(addressOf(location.search, location.hash.slice(1), changes), "replaceState"),
    push: (changes) => goTo(addressOf(location.search, location.hash.slice(1), changes)),
    href: (changes) => addressOf(query.toString(), "", changes),
  };
}
