import { Panel } from "@/components/ui/panel";
import { EvidenceLinks } from "@/components/ui/place-links";
import { SeverityLabel } from "@/components/ui/status";
import { Inline, Prose } from "@/components/ui/text";
import type { Finding } from "@/lib/diagnosis/findings";
import { plural } from "@/lib/util/text";
import type { ReactElement } from "react";

export function Findings({ findings }: { findings: Finding[] }): ReactElement {
  const loud = findings.filter(({ severity }) => severity !== "info");
  const quiet = findings.filter(({ severity }) => severity === "info");
  return (
    <Panel title="Findings">
      {loud.length > 0 ? (
        <List findings={loud} />
      ) : (
        <p className="px-4 py-3 text-muted">No setting that the dump records calls for a warning.</p>
      )}
      {quiet.length > 0 && (
        <details className="border-t">
          <summary className="px-4 py-2.5 text-muted hover:text-ink">
            {plural(quiet.length, "note")} on defaults and good practice
          </summary>
          <List findings={quiet} />
        </details>
      )}
    </Panel>
  );
}

function List({ findings }: { findings: Finding[] }): ReactElement {
  return (
    <ul className="divide-y">
      {findings.map(({ id, severity, title, detail, fix, benchmark, evidence }) => (
        <li key={id} className="grid gap-x-3 px-4 py-3 sm:grid-cols-[5rem_minmax(0,1fr)]">
          <div className="pt-0.5">
            <SeverityLabel severity={severity} />
          </div>
          <div className="min-w-0 leading-6 wrap-anywhere">
            <p className="font-medium">
              <Inline text={title} />
              <EvidenceLinks evidence={evidence} />
            </p>
            <p className="text-muted">
              <Prose text={detail} />
            </p>
            <p>
              <Prose text={fix} /> {benchmark && <span className="tag">{benchmark}</span>}
            </p>
          </div>
        </li>
      ))}
    </ul>
  );
}
