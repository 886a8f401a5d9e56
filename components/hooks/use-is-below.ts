import { useSyncExternalStore } from "react";

const BREAKPOINTS = { md: "48rem", lg: "64rem" };

function subscribe(onChange: () => void): () => void {
  window.addEventListener("resize", onChange);
  return () => window.removeEventListener("resize", onChange);
}

/** Tailwind's `max-md` and `max-lg`, for a control that moves and should not be in the page twice. */
export function useIsBelow(breakpoint: keyof typeof BREAKPOINTS): boolean {
  return useSyncExternalStore(
    subscribe,
    () => matchMedia(`(width < ${BREAKPOINTS[breakpoint]})`).matches,
    () => false,
  );
}
