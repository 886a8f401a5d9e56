import type { Referent } from "@/lib/views/container/references";
import clsx from "clsx";
import { CornerDownRight, Equal } from "lucide-react";
import type { ReactNode } from "react";
import { PlaceLink } from "./place-links";
import { ToneIcon } from "./status";
import { Inline, Value } from "./text";

/** What a reference leads to, step by step. */
export function Referents({ referents }: { referents: Referent[] }): ReactNode {
  return referents.map(({ place, detail, state }, i) => (
    <p key={i} className="flex items-start gap-1 font-sans text-xs/6 text-muted">
      {state === "broken" ? (
        <ToneIcon tone="bad" className="mt-1 size-3.5!" />
      ) : (
        <CornerDownRight className="mt-1 size-3.5!" aria-hidden />
      )}
      <span className="min-w-0 wrap-anywhere">
        {place.kind.replace("PersistentVolumeClaim", "Claim")} <PlaceLink place={place} />
        {detail && (
          <span className={clsx(state === "broken" && "font-medium text-bad")}>
            : <Inline text={detail} />
          </span>
        )}
      </span>
    </p>
  ));
}

/** What a value comes to once its references are filled in. */
export function Filled({ value }: { value: string }): ReactNode {
  return (
    <p className="flex items-start gap-1">
      <Equal className="mt-1 size-3.5! text-muted" role="img" aria-label="comes to" />
      <span className="min-w-0">
        <Value text={value} />
      </span>
    </p>
  );
}
