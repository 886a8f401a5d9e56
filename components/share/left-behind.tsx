import { Check, Segmented } from "@/components/ui/controls";
import { ScrollBox } from "@/components/ui/scroll-box";
import { Callout } from "@/components/ui/states";
import { Inline, Value } from "@/components/ui/text";
import type { SharePreview } from "@/lib/browser/worker/sharing";
import type { Category } from "@/lib/share/choices";
import { listOf, lowerFirst, plural } from "@/lib/util/text";
import type { ReactElement, ReactNode } from "react";
import { toggled, type Choices } from "./choices";

const TITLES: Record<Category, string> = {
  "config-files": "Configuration files",
  "unused-config": "Unused ConfigMap and .env values",
};

interface Props {
  preview: SharePreview;
  choices: Choices;
  onChange: (changes: Partial<Choices>) => void;
}

/** What no view or cause needs, by category, each of which can be added. */
export function LeftBehind({
  preview: { omitted, omittedChanges, hasLogs, quotedLines },
  choices,
  onChange,
}: Props): ReactNode {
  if (omitted.length === 0 && !hasLogs) return null;
  return (
    <section aria-label="What stays behind" className="flex flex-col gap-1.5">
      <h3 className="font-semibold">What stays behind</h3>
      <div className="divide-y rounded-lg border">
        {omitted.map(({ category, labels, count }) => (
          <div key={category} className="flex flex-wrap items-center gap-x-3 px-3 py-1.5">
            <Check
              label={`Include ${lowerFirst(TITLES[category])} (${count})`}
              checked={choices.include.includes(category)}
              onChange={(isOn) => onChange({ include: toggled(choices.include, category, isOn) })}
            />
            <span className="line-clamp-2 min-w-40 flex-1 text-xs wrap-anywhere text-muted" title={labels.join("\n")}>
              <Inline text={labels.join(", ")} />
            </span>
          </div>
        ))}
        {hasLogs && <Logs value={choices.logs} lines={quotedLines} onChange={(logs) => onChange({ logs })} />}
      </div>
      {omittedChanges.length > 0 && (
        <Callout tone="warn">
          <p>
            <Inline text={`The reader will see that ${listOf(omittedChanges, 3)} changed, but not how.`} />
          </p>
        </Callout>
      )}
    </section>
  );
}

function Logs({
  value,
  lines,
  onChange,
}: {
  value: Choices["logs"];
  lines: string[];
  onChange: (value: Choices["logs"]) => void;
}): ReactElement {
  return (
    <div className="flex flex-col gap-2 px-3 py-1.5">
      <div className="flex flex-wrap items-center gap-x-3 gap-y-1">
        <Segmented
          label="Logs"
          value={value}
          options={[
            ["quoted", "Quoted lines"],
            ["all", "Whole logs"],
            ["none", "No logs"],
          ]}
          onChange={onChange}
        />
        {value === "quoted" && (
          <span className="text-xs text-muted">
            {lines.length === 0
              ? "No log line is evidence, so none goes."
              : `Of the logs, only ${plural(lines.length, "line goes", "lines go")}:`}
          </span>
        )}
      </div>
      {value === "quoted" && lines.length > 0 && (
        <ScrollBox label="Log lines that go" className="mb-1.5 max-h-24 px-3 py-1.5">
          {lines.map((line) => (
            <p key={line}>
              <Value text={line} />
            </p>
          ))}
        </ScrollBox>
      )}
    </div>
  );
}
