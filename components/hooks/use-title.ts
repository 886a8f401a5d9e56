import { useEffect } from "react";

/** The server knows nothing of a local snapshot, so its tab is named from here. */
export function useTitle(title: string | undefined): void {
  useEffect(() => {
    if (title) document.title = `${title} · Inspectdeck`;
  });
}
