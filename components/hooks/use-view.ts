import { useSearchParams } from "next/navigation";
import { useSyncExternalStore } from "react";
import { useDebounced } from "./use-async";

/**
 * What is being looked at lives in the URL. These keys go in the query. All others can hold text from a dump or typed
 * by the person, so they go in the fragment, which a browser never sends.
 */
const QUERY_KEYS = new Set([
  "c",
  "r",
  "tab",
  "a",
  "b",
  "ac",
  "bc",
  "pairs",
  "against",
  "view",
  "unchanged",
  "noise",
  "of",
]);
const CHANGED = "inspectdeck:view";
const STEPPED = "inspectdeck:step";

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
  /** The address of another view. Filters and selections do not carry over, and an encrypted link's key does. */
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
  const path = location.pathname + address.replace(/^\?(?=#|$)/, "");
  history[path === location.pathname + location.search + location.hash ? "replaceState" : how](null, "", path);
  if (how === "pushState") {
    steps++;
    window.dispatchEvent(new Event(STEPPED));
  }
  window.dispatchEvent(new Event(CHANGED));
}

let steps = 0;

function countSteps(onChange: () => void): () => void {
  window.addEventListener(STEPPED, onChange);
  return () => window.removeEventListener(STEPPED, onChange);
}

/** Grows with each link that is followed, so that a second click on one scrolls to its target again. */
export const useSteps = (): number =>
  useSyncExternalStore(
    countSteps,
    () => steps,
    () => 0,
  );

export function useFragment(): URLSearchParams {
  return new URLSearchParams(
    useSyncExternalStore(
      subscribe,
      () => location.hash.slice(1),
      () => "",
    ),
  );
}

export function useView(): View {
  const query = useSearchParams();
  const fragment = useFragment();
  return {
    get: (key) => (QUERY_KEYS.has(key) ? query.get(key) : fragment.get(key)),
    set: (changes) => goTo(addressOf(location.search, location.hash.slice(1), changes), "replaceState"),
    push: (changes) => goTo(addressOf(location.search, location.hash.slice(1), changes)),
    href: (changes) => addressOf(query.toString(), "", { key: fragment.get("key"), ...changes }),
  };
}

/** What is typed in the search box, once the typing pauses. */
export function useQuery(): string {
  return useDebounced(useView().get("q")?.trim().toLowerCase() ?? "", 120);
}
