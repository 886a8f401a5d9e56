import clsx from "clsx";
import { ArrowUpRight } from "lucide-react";
import type { ReactElement } from "react";
import { fieldName, ViewLink } from "@/components/ui/links";
import { Line } from "@/components/ui/panel";
import { SeverityIcon } from "@/components/ui/status";
import { Inline, Prose } from "@/components/ui/text";
import { CAUSES } from "@/lib/analysis/causes/codes";
import type { CauseReport, Place } from "@/lib/browser/worker/causes";
import { formatCount, plural } from "@/lib/util/units";

const MAX_AFFECTED = 12;

export function CauseCard({
  cause: { code, confidence, summary, fix, subject, affected, evidence },
}: {
  cause: CauseReport;
}): ReactElement {
  const isProven = confidence === "proven";
  return (
    <article className={clsx("panel w-full overflow-hidden", isProven && "border-bad/35")}>
      <div className={clsx("flex gap-2.5 px-4 py-3", isProven ? "bg-bad-soft" : "bg-warn-soft")}>
        <SeverityIcon severity={isProven ? "critical" : "warning"} className="mt-0.5 size-5!" />
        <div className="min-w-0">
          <h2 className="text-xs/6 font-medium">
            {isProven ? "Cause" : "Likely cause"} · {CAUSES[code].headline}
          </h2>
          <p className="max-w-5xl text-base font-semibold wrap-anywhere">
            <Prose text={summary} />
          </p>
        </div>
      </div>
      <dl className="flex flex-col gap-1.5 border-t px-4 py-3 leading-6">
        <Line label="Fix">
          <Prose text={fix} />
        </Line>
        <Line label="Where">
          <span className="text-muted">{subject.kind}</span> <Name place={subject} />
        </Line>
        {affected.length > 0 && (
          <Line label="Affected">
            <ul className="flex flex-wrap gap-x-5">
              {affected.slice(0, MAX_AFFECTED).map((place, i) => (
                <li key={i}>
                  <Name place={place} />
                  {place.via && <span className="text-muted"> (calls {place.via})</span>}
                </li>
              ))}
              {affected.length > MAX_AFFECTED && (
                <li className="text-muted">and {formatCount(affected.length - MAX_AFFECTED)} more</li>
              )}
            </ul>
          </Line>
        )}
        <Line label="Evidence">
          <details>
            <summary className="link w-fit cursor-pointer">{plural(evidence.length, "quote")} from the dump</summary>
            <ol className="mt-1.5 flex flex-col gap-2">
              {evidence.map((each, i) => (
                <Proof key={i} evidence={each} />
              ))}
            </ol>
          </details>
        </Line>
      </dl>
    </article>
  );
}

function Name({ place: { name, key } }: { place: Place }): ReactElement {
  return key === undefined ? (
    <Inline text={name} />
  ) : (
    <ViewLink to={{ c: key, tab: null }} className="link">
      <Inline text={name} />
    </ViewLink>
  );
}

function Proof({
  evidence: { kind, name, key, at, value },
}: {
  evidence: CauseReport["evidence"][number];
}): ReactElement {
  const field = /\/lines\/\d+$/.test(at) ? "log" : fieldName(at);
  return (
    <li className="border-l-2 pl-3">
      <p className="text-xs/6 text-muted">
        {kind} <Inline text={name} /> ·{" "}
        {key === undefined ? (
          <span className="font-mono">{field}</span>
        ) : (
          <ViewLink
            to={{ c: key, tab: "source", at }}
            title="Show in the source"
            className="link inline-flex items-center font-mono"
          >
            {field}
            <ArrowUpRight className="size-3!" aria-hidden />
          </ViewLink>
        )}
      </p>
      <p className="font-mono text-xs/5">
        <Inline text={value} />
      </p>
    </li>
  );
}
