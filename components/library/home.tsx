"use client";

import type { ReactElement } from "react";
import { useLibrary } from "@/components/hooks/use-library";
import { Callout } from "@/components/ui/states";
import { Guide } from "./guide";
import { Library } from "./library";
import { LibraryTools } from "./library-tools";
import { Welcome } from "./welcome";

/** The top is the same with a library and without, so it is painted before the browser's storage has answered. */
export function Home({ origin }: { origin: string }): ReactElement {
  const { data: items, error } = useLibrary();
  return (
    <div className="mx-auto flex w-full max-w-6xl flex-col gap-6">
      <Welcome origin={origin} />
      {error && (
        <Callout tone="warn">
          This browser does not let the page store anything, so what you open is gone after a reload.
        </Callout>
      )}
      {items && items.length > 0 && <Library items={items} />}
      {items && <LibraryTools isEmpty={items.length === 0} />}
      <Guide />
    </div>
  );
}
