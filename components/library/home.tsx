"use client";

import type { ReactElement } from "react";
import { useLibrary } from "@/components/hooks/use-library";
import { Callout } from "@/components/ui/states";
import { Library } from "./library";
import { Welcome } from "./welcome";

export function Home(): ReactElement {
  const { data: items, error } = useLibrary();
  return (
    // Until the library has answered, it is not known which of the two layouts applies.
    <div className={`mx-auto flex w-full max-w-6xl flex-col gap-6 ${items || error ? "" : "invisible"}`}>
      <Welcome compact={Boolean(items?.length)} />
      {error && (
        <Callout tone="warn">
          This browser does not let the page store anything, so what you open is gone after a reload.
        </Callout>
      )}
      {items && items.length > 0 && <Library items={items} />}
    </div>
  );
}
