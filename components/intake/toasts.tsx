import { CircleAlert, X } from "lucide-react";
import type { ReactElement } from "react";
import { Prose } from "@/components/ui/text";

const TOAST = "panel fixed inset-x-3 top-14 z-40 mx-auto flex max-w-xl gap-3 p-4 shadow-xl";

export interface Trouble {
  error: Error;
  offer?: { label: string; accept: () => void };
}

export function Progress({ fraction, onCancel }: { fraction: number; onCancel: () => void }): ReactElement {
  return (
    // It fades in late, so that a quick read does not flash.
    <div role="status" className={`${TOAST} items-center transition-opacity delay-200 starting:opacity-0`}>
      <span className="font-medium">Reading…</span>
      <progress className="h-2 min-w-0 flex-1 accent-accent" value={fraction || undefined} aria-label="Progress" />
      <button className="button" onClick={onCancel}>
        Cancel
      </button>
    </div>
  );
}

export function Problem({ error, offer, onClose }: Trouble & { onClose: () => void }): ReactElement {
  return (
    <div role="alert" className={`${TOAST} border-bad/50`}>
      <CircleAlert className="mt-0.5 text-bad" aria-hidden />
      <div className="flex min-w-0 flex-1 flex-col items-start gap-1.5 wrap-anywhere">
        <p className="font-semibold">That could not be opened</p>
        <p className="leading-6">
          <Prose text={error.message} />
        </p>
        {offer && (
          <button className="button button-primary" onClick={offer.accept}>
            {offer.label}
          </button>
        )}
      </div>
      <button className="icon-button -mt-1 -mr-1" aria-label="Dismiss" onClick={onClose}>
        <X aria-hidden />
      </button>
    </div>
  );
}
