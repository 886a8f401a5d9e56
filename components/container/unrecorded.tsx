import type { ReactElement, ReactNode } from "react";
import { CommandLine } from "@/components/ui/copy";
import { Empty } from "@/components/ui/states";
import { Prose } from "@/components/ui/text";
import type { Report } from "@/lib/browser/worker/reports";
import type { ListName } from "@/lib/model/container";

export function Unrecorded({ what, report: { fullerDump } }: { what: string; report: Report }): ReactElement {
  return (
    <Empty title={`This dump does not record ${what}`}>
      {fullerDump.purpose}:
      <CommandLine command={fullerDump.command} />
    </Empty>
  );
}

/** Says so under a list that may lack entries. */
export function Incomplete({ report, list }: { report: Report; list: ListName }): ReactNode {
  const gap = report.gaps[list];
  return (
    gap && (
      <p className="border-t px-4 py-2.5 text-xs text-muted">
        <Prose text={gap} />
      </p>
    )
  );
}
