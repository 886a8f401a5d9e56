"use client";

import clsx from "clsx";
import { CircleAlert, Info, LoaderCircle, SearchX, TriangleAlert } from "lucide-react";
import Link from "next/link";
import type { ReactElement, ReactNode } from "react";
import type { Loaded } from "@/components/hooks/use-async";
import { Refusal } from "@/lib/model/refusal";
import { Prose } from "./text";

export function Empty({ title, children }: { title: string; children?: ReactNode }): ReactElement {
  return (
    <div className="mx-auto flex max-w-xl flex-col items-center gap-2 px-4 py-10 text-center">
      <p className="font-medium">{title}</p>
      {children && <div className="flex max-w-full flex-col items-center gap-3 text-muted">{children}</div>}
    </div>
  );
}

export function Loading({ label = "Loading" }: { label?: string }): ReactElement {
  return (
    <p role="status" className="flex items-center justify-center gap-2 py-16 text-muted">
      <LoaderCircle className="motion-safe:animate-spin" aria-hidden />
      {label}…
    </p>
  );
}

function DeadEnd({ icon, title, children }: { icon: ReactNode; title: string; children: ReactNode }): ReactElement {
  return (
    <div className="mx-auto flex max-w-lg flex-col items-center gap-3 py-20 text-center">
      <span className="rounded-full bg-sunken p-3 text-muted *:size-6!">{icon}</span>
      <h1 className="text-lg font-semibold">{title}</h1>
      {children}
    </div>
  );
}

export function NotFound({ children }: { children: ReactNode }): ReactElement {
  return (
    <DeadEnd icon={<SearchX aria-hidden />} title="There is nothing here">
      <p className="text-muted">{children}</p>
      <Link href="/" prefetch={false} className="button">
        Go to the library
      </Link>
    </DeadEnd>
  );
}

export function Failure({ error, retry }: { error: Error; retry: () => void }): ReactElement {
  if (error instanceof Refusal && error.code === "not-found") return <NotFound>{error.message}</NotFound>;
  return (
    <DeadEnd icon={<CircleAlert aria-hidden />} title="This could not be loaded">
      <p role="alert" className="text-muted">
        <Prose text={error.message} />
      </p>
      <button className="button" onClick={retry}>
        Try again
      </button>
    </DeadEnd>
  );
}

const CALLOUTS = {
  info: { Icon: Info, classes: "bg-sunken [&>svg]:text-muted" },
  warn: { Icon: TriangleAlert, classes: "bg-warn-soft [&>svg]:text-warn" },
  bad: { Icon: CircleAlert, classes: "bg-bad-soft [&>svg]:text-bad" },
};

export function Callout({
  tone = "info",
  children,
}: {
  tone?: keyof typeof CALLOUTS;
  children: ReactNode;
}): ReactElement {
  const { Icon, classes } = CALLOUTS[tone];
  return (
    <div role={tone === "bad" ? "alert" : undefined} className={clsx("flex gap-2.5 rounded-lg px-3 py-2", classes)}>
      <Icon className="mt-0.5" aria-hidden />
      <div className="flex min-w-0 flex-1 flex-col gap-1.5 wrap-anywhere">{children}</div>
    </div>
  );
}

export function ErrorCallout({ error }: { error: Error | undefined }): ReactNode {
  return (
    error && (
      <Callout tone="bad">
        <p>
          <Prose text={error.message} />
        </p>
      </Callout>
    )
  );
}

/** What a view shows once the worker has answered. The answer before stays while a filter is worked out. */
export function Await<Data>({
  loaded: { data, error, reload },
  children,
}: {
  loaded: Loaded<Data>;
  children: (data: Data) => ReactNode;
}): ReactNode {
  if (error) return <Failure error={error} retry={reload} />;
  return data === undefined ? <Loading /> : children(data);
}
