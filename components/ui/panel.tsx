import type { ReactElement, ReactNode } from "react";

export function Panel({
  title,
  hint,
  tools,
  children,
}: {
  title: string;
  hint?: ReactNode;
  tools?: ReactNode;
  children: ReactNode;
}): ReactElement {
  return (
    <section className="panel" aria-label={title}>
      <div className="flex min-h-12 flex-wrap items-center gap-x-3 gap-y-2 border-b px-4 py-2">
        <div className="mr-auto flex min-w-0 flex-wrap items-center gap-x-3 gap-y-0.5">
          <h2 className="min-w-0 font-semibold wrap-anywhere">{title}</h2>
          {hint && <p className="min-w-0 text-muted">{hint}</p>}
        </div>
        {tools && <div className="flex max-w-full flex-wrap items-center gap-2">{tools}</div>}
      </div>
      {children}
    </section>
  );
}

/** The top of a page: where it is, what it is called, and what can be done with it. */
export function PageHead({
  trail,
  title,
  badges,
  actions,
  children,
}: {
  trail?: ReactNode;
  title: ReactNode;
  badges?: ReactNode;
  actions?: ReactNode;
  children?: ReactNode;
}): ReactElement {
  return (
    <div className="flex flex-wrap items-end justify-between gap-x-6 gap-y-3">
      <div className="flex min-w-0 flex-1 basis-96 flex-col gap-1">
        <div className="flex min-h-6 flex-wrap items-center gap-x-1.5 text-muted">{trail}</div>
        <div className="flex flex-wrap items-center gap-x-3 gap-y-1">
          <h1 className="min-w-0 text-xl font-semibold tracking-tight wrap-anywhere">{title}</h1>
          {badges}
        </div>
        {children}
      </div>
      {actions && <div className="flex flex-wrap gap-2">{actions}</div>}
    </div>
  );
}

/** A labelled line of a card's `dl`. */
export function Line({ label, children }: { label: string; children: ReactNode }): ReactElement {
  return (
    <div className="grid items-baseline gap-x-3 sm:grid-cols-[5rem_minmax(0,1fr)]">
      <dt className="text-xs font-medium text-muted">{label}</dt>
      <dd className="min-w-0 wrap-anywhere">{children}</dd>
    </div>
  );
}
