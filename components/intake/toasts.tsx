import { CircleAlert, Info, X } from "lucide-react";
import type { ReactElement, ReactNode } from "react";
import { Prose } from "@/components/ui/text";

const TOAST = "panel fixed inset-x-3 bottom-4 z-40 mx-auto flex max-w-xl gap-3 p-4 shadow-xl";

export interface Offer {
  question: string;
  label: string;
}

export type Message =
  | { kind: "problem" | "note"; text: string; action?: { label: string; run: () => void } }
  | ({ kind: "offer"; text: string; accept: () => void } & Offer);

export function Progress({ fraction, onCancel }: { fraction: number; onCancel: () => void }): ReactElement {
  return (
    // It fades in late, so that a quick read does not flash.
    <div role="status" className={`${TOAST} items-center transition-opacity delay-200 starting:opacity-0`}>
      <span className="font-medium">Reading…</span>
      <progress
        className="h-2 min-w-0 flex-1 appearance-none overflow-hidden rounded-full bg-line indeterminate:animate-pulse [&::-moz-progress-bar]:bg-accent [&::-webkit-progress-bar]:bg-line [&::-webkit-progress-value]:bg-accent"
        value={fraction || undefined}
        aria-label="Progress"
      />
      <button className="button" onClick={onCancel}>
        Cancel
      </button>
    </div>
  );
}

export function MessageToast({ message, onClose }: { message: Message; onClose: () => void }): ReactElement {
  return (
    <Toast isProblem={message.kind === "problem"} onClose={onClose}>
      {message.kind === "problem" && <p className="font-semibold">That could not be opened</p>}
      {message.kind === "offer" ? (
        <>
          <p className="font-semibold">{message.question}</p>
          <button className="button button-primary" onClick={message.accept}>
            {message.label}
          </button>
          <p className="text-xs/5 text-muted">
            If it was meant as a dump: <Prose text={message.text} />
          </p>
        </>
      ) : (
        message.text.split("\n").map((line, i) => (
          <p key={i} className={message.kind === "problem" ? "leading-6" : undefined}>
            <Prose text={line} />
          </p>
        ))
      )}
      {message.kind === "note" && message.action && (
        <button className="link min-h-6" onClick={message.action.run}>
          {message.action.label}
        </button>
      )}
    </Toast>
  );
}

function Toast({
  isProblem,
  onClose,
  children,
}: {
  isProblem: boolean;
  onClose: () => void;
  children: ReactNode;
}): ReactElement {
  return (
    <div role={isProblem ? "alert" : "status"} className={`${TOAST} ${isProblem ? "border-bad/50" : "border-edge/60"}`}>
      {isProblem ? (
        <CircleAlert className="mt-0.5 text-bad" aria-hidden />
      ) : (
        <Info className="mt-0.5 text-accent" aria-hidden />
      )}
      <div className="flex min-w-0 flex-1 flex-col items-start gap-1.5 wrap-anywhere">{children}</div>
      <button className="icon-button -my-1 -mr-1" aria-label="Dismiss" onClick={onClose}>
        <X aria-hidden />
      </button>
    </div>
  );
}
