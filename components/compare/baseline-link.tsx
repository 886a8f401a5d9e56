import { PageLink } from "@/components/ui/links";
import type { BaselineKeys } from "@/lib/views/dashboard/problems";
import { comparePath } from "@/lib/browser/paths";
import { GitCompareArrows } from "lucide-react";
import type { ReactElement } from "react";

export function BaselineLink({
  id,
  baseline: { kind, before, after },
}: {
  id: string;
  baseline: BaselineKeys;
}): ReactElement {
  return (
    <PageLink href={comparePath({ id, key: before }, { id, key: after })} className="button">
      <GitCompareArrows aria-hidden /> Compare with {kind}
    </PageLink>
  );
}
