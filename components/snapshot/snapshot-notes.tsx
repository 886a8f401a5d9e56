import type { ReactElement, ReactNode } from "react";
import { useLibrary } from "@/components/hooks/use-library";
import { PageLink } from "@/components/ui/links";
import { Callout } from "@/components/ui/states";
import { Inline, Prose } from "@/components/ui/text";
import { Expiry, Time } from "@/components/ui/time";
import { pathOf } from "@/lib/browser/place";
import type { Overview } from "@/lib/browser/worker/reader";

const PLACE = "tag ring-1 ring-line";
const LOSSES = /^(truncated|entry-skipped|field-ignored|not-saved|unpaired)$/;

function LocalPlace({ id }: { id: string }): ReactElement {
  const link = useLibrary().data?.find(({ madeFrom }) => madeFrom === id);
  return (
    <>
      <span className={PLACE}>{link ? "In this browser" : "Only in this browser"}</span>
      {link && (
        <PageLink href={pathOf(link.id)} className="link py-1">
          A copy was shared
        </PageLink>
      )}
    </>
  );
}

/** Where a snapshot is kept, and for how long. */
export function Whereabouts({
  overview: { id, place, expiresAt, capturedAt, capturedAtGiven },
}: {
  overview: Overview;
}): ReactElement {
  const time = (
    <span>
      {capturedAtGiven ? "Captured" : "Uploaded"} <Time value={capturedAt} precision="minute" />
    </span>
  );
  return (
    <span className="ml-1.5 flex flex-wrap items-center gap-x-2 text-xs">
      {place === "local" ? (
        <>
          <LocalPlace id={id} />
          {capturedAtGiven && time}
        </>
      ) : (
        <>
          <span className={PLACE}>Shared link</span>
          {time}
          <Expiry at={expiresAt} />
        </>
      )}
    </span>
  );
}

/** The person's note, and what the reader had to skip or repair. */
export function SnapshotNotes({
  overview: { note, notices },
}: {
  overview: Pick<Overview, "note" | "notices">;
}): ReactNode {
  const [first, ...more] = notices.map(({ message }, i) => (
    <p key={i}>
      <Prose text={message} />
    </p>
  ));
  return (
    <>
      {note && (
        <p className="border-l-2 border-edge pl-3 wrap-anywhere">
          <Inline text={note} />
        </p>
      )}
      {first && (
        <Callout tone={notices.some(({ code }) => LOSSES.test(code)) ? "warn" : "info"}>
          {first}
          {more.length <= 2 ? (
            more
          ) : (
            <details>
              <summary className="w-fit text-muted">{more.length} more notices</summary>
              <div className="mt-1.5 flex flex-col gap-1.5">{more}</div>
            </details>
          )}
        </Callout>
      )}
    </>
  );
}
