import type { ReactElement } from "react";
import { Segmented } from "@/components/ui/controls";
import { ScrollBox } from "@/components/ui/scroll-box";
import { Value } from "@/components/ui/text";
import type { LogChoice } from "@/lib/share/prepare";

export function Logs({
  value,
  lines,
  onChange,
}: {
  value: LogChoice;
  lines: string[];
  onChange: (value: LogChoice) => void;
}): ReactElement {
  return (
    <section className="flex flex-col gap-2">
      <div className="flex flex-wrap items-center gap-x-3 gap-y-1">
        <h3 className="font-semibold">Logs</h3>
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
        {value === "quoted" && lines.length === 0 && (
          <span className="text-muted">No line is quoted, so none goes.</span>
        )}
      </div>
      {value === "quoted" && lines.length > 0 && (
        <ScrollBox label="Log lines that go" className="max-h-28 px-3 py-1.5">
          {lines.map((line) => (
            <p key={line}>
              <Value text={line} />
            </p>
          ))}
        </ScrollBox>
      )}
    </section>
  );
}
