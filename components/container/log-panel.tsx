import clsx from "clsx";
import { Trash2 } from "lucide-react";
import { useEffect, useRef, type ReactElement } from "react";
import { useAction } from "@/components/hooks/use-async";
import { useView } from "@/components/hooks/use-view";
import { SearchBox, Segmented } from "@/components/ui/controls";
import { IconButton } from "@/components/ui/icon-button";
import { Panel } from "@/components/ui/panel";
import { ErrorCallout } from "@/components/ui/states";
import { Inline } from "@/components/ui/text";
import type { MarkedLog } from "@/lib/browser/worker/reports";
import { plural } from "@/lib/util/units";

/** `#line=` names a line as evidence does, by its place in the source. */
export function LogPanel({
  logs,
  setLog,
}: {
  logs: MarkedLog[];
  setLog?: (text: string, isPrevious: boolean) => Promise<void>;
}): ReactElement {
  const view = useView();
  const scroller = useRef<HTMLDivElement>(null);
  const { error, run } = useAction();
  const [target, query] = [view.get("line") ?? "", view.get("find") ?? ""];
  const log = logs.find(({ at }) => `${target}/`.startsWith(`${at}/`)) ?? logs[0];
  const { lines = [], fatalLines = [], at = "", isPrevious = false, ofWorkload } = log ?? {};
  const kinds = new Map(fatalLines.map(({ index, kind }) => [index, kind]));
  const shown = [...lines.entries()].filter(([, line]) => line.toLowerCase().includes(query.toLowerCase()));
  useEffect(() => {
    const box = scroller.current;
    const cited = box?.querySelector<HTMLElement>("[aria-current]");
    const marked = cited ?? [...(box?.querySelectorAll<HTMLElement>("[data-fatal]") ?? [])].at(-1);
    box?.scrollTo({ top: marked ? marked.offsetTop - box.clientHeight / 2 : box.scrollHeight });
    if (cited) box?.scrollIntoView({ block: "nearest" });
  }, [log, target, query]);

  const tools = (
    <>
      {logs.length > 1 && (
        <Segmented
          label="Run"
          value={at}
          options={logs.map((each) => [each.at, each.isPrevious ? "Previous" : "Current"] as const)}
          onChange={(line) => view.set({ line })}
        />
      )}
      <SearchBox label="Search the log" name="find" secondary />
      {setLog && <IconButton label="Remove the log" Icon={Trash2} onClick={() => run(() => setLog("", isPrevious))} />}
    </>
  );
  return (
    <Panel
      title="Log"
      hint={`Last ${plural(lines.length, "line")}${isPrevious && logs.length === 1 ? " of the previous run" : ""}`}
      tools={tools}
    >
      <ErrorCallout error={error} />
      {ofWorkload && (
        <p className="border-b px-4 py-1.5 text-xs wrap-anywhere text-muted">
          <Inline text={ofWorkload} /> names only the workload, so this may be another replica&apos;s log.
        </p>
      )}
      <div
        ref={scroller}
        tabIndex={0}
        role="group"
        aria-label="Log lines"
        className="mono relative max-h-72 overflow-y-auto py-2 whitespace-pre-wrap"
      >
        {shown.length === 0 && <p className="px-4 font-sans text-muted">No line has this text.</p>}
        {shown.map(([i, line]) => (
          <p
            key={i}
            data-fatal={kinds.get(i)}
            aria-current={target === `${at}/${i}` || undefined}
            className={clsx(
              "min-h-5 px-4 aria-[current]:bg-accent-soft aria-[current]:ring-1 aria-[current]:ring-accent aria-[current]:ring-inset",
              kinds.has(i) && "bg-bad-soft",
            )}
          >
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
