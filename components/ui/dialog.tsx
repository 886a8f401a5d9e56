import clsx from "clsx";
import { X } from "lucide-react";
import { createContext, use, useEffect, useId, useRef, type ReactElement, type ReactNode } from "react";

interface Props {
  title: string;
  onClose: () => void;
  wide?: boolean;
  /** Makes the dialog a form, whose submit button stands in the footer. */
  onSubmit?: () => void;
  footer?: ReactNode;
  children: ReactNode;
}

/** Opens a native dialog, which keeps the focus inside it, and gives the focus back afterwards. */
export function useModal(): React.RefObject<HTMLDialogElement | null> {
  const ref = useRef<HTMLDialogElement>(null);
  useEffect(() => {
    const opener = document.activeElement;
    ref.current?.showModal();
    ref.current?.querySelector<HTMLElement>("[data-autofocus]")?.focus();
    // This runs a moment after the dialog has gone, by when the person may be typing somewhere else.
    return () => {
      if (opener instanceof HTMLElement && document.activeElement === document.body)
        opener.focus({ preventScroll: true });
    };
  }, []);
  return ref;
}

/** A dialog's own `close` event comes a frame after Escape, by when the next key may have been pressed. */
export const closingAtOnce =
  (onClose: () => void) =>
  (event: React.SyntheticEvent): void => {
    if (event.target !== event.currentTarget) return;
    event.preventDefault();
    onClose();
  };

/** Where a dialog stands in a series, such as "1 of 3". */
export const DialogStep = createContext<string | null>(null);

export const MODAL =
  "mx-auto mt-[7vh] max-h-[86vh] w-[calc(100vw-1.5rem)] overflow-hidden rounded-xl border bg-panel text-ink shadow-2xl backdrop:bg-[#0e1014]/55";

export function Dialog({ title, onClose, wide, onSubmit, footer, children }: Props): ReactElement {
  const ref = useModal();
  const titleId = useId();
  const step = use(DialogStep);
  const submit = (event: React.FormEvent): void => {
    event.preventDefault();
    onSubmit?.();
  };
  return (
    <dialog
      ref={ref}
      aria-labelledby={titleId}
      onClose={onClose}
      onCancel={closingAtOnce(onClose)}
      className={clsx(MODAL, wide ? "max-w-3xl" : "max-w-lg")}
    >
      <form onSubmit={submit} className="flex max-h-[86vh] flex-col">
        <div className="flex items-center justify-between gap-4 border-b py-3 pr-3 pl-5">
          <h2 id={titleId} className="min-w-0 text-base font-semibold wrap-anywhere">
            {title}
          </h2>
          {step && <span className="tag mr-auto text-sm">{step}</span>}
          <button type="button" className="icon-button" aria-label="Close" onClick={onClose}>
            <X aria-hidden />
          </button>
        </div>
        <div className="flex flex-col gap-4 overflow-y-auto p-5 *:shrink-0">{children}</div>
        {footer && <div className="flex flex-wrap items-center justify-end gap-2 border-t px-5 py-3">{footer}</div>}
      </form>
    </dialog>
  );
}

export function Field({ label, hint, children }: { label: string; hint?: string; children: ReactNode }): ReactElement {
  return (
    <label className="flex min-w-0 flex-col gap-1 font-medium">
      {label}
      {children}
      {hint && <span className="text-xs font-normal text-muted">{hint}</span>}
    </label>
  );
}
