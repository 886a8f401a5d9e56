import type { ReactElement, ReactNode } from "react";
import { PageHead } from "@/components/ui/panel";
import { Callout } from "@/components/ui/states";
import { Inline } from "@/components/ui/text";
import type { Counts, Rename } from "@/lib/compare/change";
import { countsLine, showRename } from "@/lib/compare/wording";

/** What the page puts around either kind of comparison. */
export interface Frame {
  trail: ReactNode;
  actions: ReactNode;
  notes: ReactNode;
}

export function CountsHead({
  counts,
  frame,
  more,
  children,
}: {
  counts: Counts;
  frame: Frame;
  more?: ReactNode;
  children?: ReactNode;
}): ReactElement {
  const [first, ...rest] = countsLine(counts).split(" · ");
  const title = (
    <>
      {first}
      {rest.length > 0 && <span className="text-sm font-normal tracking-normal text-muted"> · {rest.join(" · ")}</span>}
    </>
  );
  return (
    <>
      <PageHead
        trail={frame.trail}
        title={title}
        actions={
          <>
            {more}
            {frame.actions}
          </>
        }
      >
        {children}
      </PageHead>
      {frame.notes}
    </>
  );
}

export function Renames({ renames }: { renames: Rename[] }): ReactNode {
  return (
    renames.length > 0 && (
      <Callout>
        <p>
          <strong className="font-semibold">
            Renamed: <Inline text={renames.map(showRename).join(", ")} />.
          </strong>{" "}
          What only follows this is folded as noise, and what breaks it is shown first.
        </p>
      </Callout>
    )
  );
}
