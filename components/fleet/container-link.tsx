import type { ReactElement, ReactNode } from "react";
import { ViewLink } from "@/components/ui/links";
import type { Summary } from "@/lib/analysis/summary";

export function ContainerLink({
  to,
  tab = null,
  children,
}: {
  to: string;
  tab?: string | null;
  children: ReactNode;
}): ReactElement {
  return (
    <ViewLink
      to={{ c: to, tab }}
      toTop
      className="font-medium wrap-anywhere text-ink hover:text-accent hover:underline"
    >
      {children}
    </ViewLink>
  );
}

export function matchesName({ title, name, image, id, workload, headline }: Summary, query: string): boolean {
  return [title, name, image, id, workload?.pod, workload?.group, headline].some((text) =>
    text?.toLowerCase().includes(query),
  );
}
