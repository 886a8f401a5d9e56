import { Callout } from "@/components/ui/states";
import { Inline } from "@/components/ui/text";
import type { CauseChanges } from "@/lib/share/cause-changes";
import { listOf } from "@/lib/util/text";
import type { ReactNode } from "react";

/** Where the link would tell another story than this page does. */
export function CauseWarning({ lost, added, isPartial }: CauseChanges & { isPartial: boolean }): ReactNode {
  if (lost.length + added.length === 0) return null;
  const quoted = (headlines: string[]): string =>
    listOf(
      headlines.map((headline) => `“${headline}”`),
      3,
    );
  return (
    <Callout tone="warn">
      <p>
        {lost.length > 0 && (
          <Inline
            text={`${isPartial ? "Without the containers that you leave out" : "With these choices"}, the link will not show the cause ${quoted(lost)}. `}
          />
        )}
        {added.length > 0 && <Inline text={`It will show ${quoted(added)} instead.`} />}
      </p>
    </Callout>
  );
}
