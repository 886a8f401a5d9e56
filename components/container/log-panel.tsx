import clsx from "clsx";
import { Trash2 } from "lucide-react";
import { useEffect, useRef, type ReactElement } from "react";
import { IconButton } from "@/components/ui/icon-button";
import { Panel } from "@/components/ui/panel";
import { Inline } from "@/components/ui/text";
import type { FatalLine } from "@/lib/analysis/logs/fatal-lines";
import { plural } from "@/lib/util/units";

export function LogPanel({
  lines,
  fatalLines,
  setLog,
}: {
  lines: string[];
  fatalLines: FatalLine[];
  setLog?: (text: string) => Promise<void>;
}): ReactElement {
  const scroller = useRef<HTMLDivElement>(null);
  const kinds = new Map(fatalLines.map(({ index, kind }) => [index, kind]));
  useEffect(() => {
    const box = scroller.current;
    const marked = [...(box?.querySelectorAll<HTMLElement>("[data-fatal]") ?? [])].at(-1);
    box?.scrollTo({ top: marked ? marked.offsetTop - box.clientHeight / 2 : box.scrollHeight });
  }, [lines]);
  const remove = setLog && <IconButton label="Remove the log" Icon={Trash2} onClick={() => void setLog("")} />;
  return (
    <Panel title="Log" hint={`The last ${plural(lines.length, "line")}`} tools={remove}>
      <div
        ref={scroller}
        tabIndex={0}
        role="group"
        aria-label="Log lines"
        className="mono relative max-h-64 overflow-y-auto py-2 whitespace-pre-wrap"
      >
        {lines.map((line, i) => (
          <p key={i} data-fatal={kinds.get(i)} className={clsx("min-h-5 px-4", kinds.has(i) && "bg-bad-soft")}>
            {kinds.has(i) && (
              <span className="mr-2 font-sans text-xs font-semibold text-bad uppercase">{kinds.get(i)}</span>
            )}
            <Inline text={line} />
          </p>
        ))}
      </div>
    </Panel>
  );
}
