import { GitCompareArrows } from "lucide-react";
import type { ReactElement } from "react";
import { PageLink } from "@/components/ui/links";
import type { BaselineKeys } from "@/lib/analysis/dashboard/problems";
import { comparePath } from "@/lib/browser/compare-path";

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
