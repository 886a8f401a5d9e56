import { useEffect } from "react";
import { visible } from "@/lib/util/visible";

/** The server knows nothing of a local snapshot, so its tab is named from here. */
export function useTitle(title: string | undefined): void {
  useEffect(() => {
    if (title) document.title = `${visible(title)} · Inspectdeck`;
  });
}
