import clsx from "clsx";
import { ChevronRight } from "lucide-react";
import { useMemo, useState, type ReactElement } from "react";
import { useRows } from "@/components/hooks/use-rows";
import { useView } from "@/components/hooks/use-view";
import { SearchBox, Segmented } from "@/components/ui/controls";
import { Copyable, CopyButton } from "@/components/ui/copy";
import { Panel } from "@/components/ui/panel";
import { Empty } from "@/components/ui/states";
import { Inline, Value } from "@/components/ui/text";
import type { Report } from "@/lib/browser/worker/reports";
import { stringify, type JsonObject } from "@/lib/util/json";
import { treeLines, type TreeLine } from "./tree-lines";

export function SourceTab({ report: { container, documentNames } }: { report: Report }): ReactElement {
  const { source, traits } = container;
  return (
    <SourcePanel
      documents={source.documents}
      names={documentNames}
      hint={traits.isFromText && `The text of ${traits.label}, as JSON`}
    />
  );
}

interface Props {
  documents: JsonObject[];
  names: string[];
  hint?: string;
  /** What the address cites is shown by another panel of the page. */
  isTargetElsewhere?: boolean;
}

export function SourcePanel({ documents, names, hint, isTargetElsewhere }: Props): ReactElement {
  const view = useView();
  const [target, query] = [isTargetElsewhere ? "" : (view.get("at") ?? ""), view.get("q") ?? ""];
  const wanted = Number(view.get("document") ?? target.split("/")[1] ?? 0);
  const index = wanted in documents ? wanted : 0;
  const document = documents[index] ?? null;
  const [folded, setFolded] = useState<ReadonlySet<string>>(new Set());
  const lines = useMemo(
    () => treeLines(document, `/${index}`, new Set([...folded].filter((ref) => !target.startsWith(`${ref}/`))), query),
    [document, index, folded, target, query],
  );
  const current = lines.findIndex(({ ref }) => ref === target);
  const { attach, measure, indexes, spaceAbove, spaceBelow } = useRows(lines.length, 24, current);

  const fold = (refs: string[]): void => {
    setFolded(new Set(refs));
    view.set({ at: null, document: index > 0 ? String(index) : null });
  };
  const tools = (
    <>
      {documents.length > 1 && (
        <Segmented
          label="Document"
          value={String(index)}
          options={names.map((name, i) => [String(i), name] as const)}
          onChange={(chosen) => view.set({ document: chosen, at: null })}
        />
      )}
      <SearchBox label="Search keys and values" />
      <button
        className="button"
        onClick={() =>
          fold(folded.size > 0 ? [] : lines.filter(({ depth, size }) => depth === 0 && size > 0).map(({ ref }) => ref))
        }
      >
        {folded.size > 0 ? "Unfold all" : "Fold all"}
      </button>
      <CopyButton text={() => stringify(document, 2)} label="Copy it as it is shown">
        Copy JSON
      </CopyButton>
    </>
  );
  return (
    <Panel title="Source" hint={hint} tools={tools}>
      {lines.length === 0 && <Empty title="Nothing matches this search" />}
      <div className="py-2">
        <ul ref={attach} aria-label="Fields" style={{ paddingTop: spaceAbove, paddingBottom: spaceBelow }}>
          {indexes.map((i) => {
            const line = lines[i];
            const isFolded = line !== undefined && folded.has(line.ref) && (lines[i + 1]?.depth ?? 0) <= line.depth;
            return (
              line && (
                <li
                  key={line.ref}
                  ref={measure}
                  data-index={i}
                  tabIndex={i === current ? -1 : undefined}
                  aria-current={i === current || undefined}
                  className={clsx(
                    "mono pr-3 outline-none",
                    i === current ? "bg-accent-soft ring-1 ring-accent ring-inset" : "hover:bg-sunken/60",
                  )}
                  style={{ paddingLeft: 12 + Math.min(line.depth, 12) * 16 }}
                >
                  {line.size > 0 ? (
                    <Branch
                      line={line}
                      isFolded={isFolded}
                      onToggle={() =>
                        fold(isFolded ? [...folded].filter((ref) => ref !== line.ref) : [...folded, line.ref])
                      }
                    />
                  ) : (
                    <Leaf name={line.name} value={line.value} />
                  )}
                </li>
              )
            );
          })}
        </ul>
      </div>
    </Panel>
  );
}

function Branch({
  line: { name, value, size },
  isFolded,
  onToggle,
}: {
  line: TreeLine;
  isFolded: boolean;
  onToggle: () => void;
}): ReactElement {
  return (
    <button aria-expanded={!isFolded} onClick={onToggle} className="flex min-h-6 items-center gap-1 text-left">
      <ChevronRight className={clsx("size-3.5! text-muted", !isFolded && "rotate-90")} aria-hidden />
      <span className="font-semibold">
        <Inline text={name} />
      </span>
      <span className="text-muted">{Array.isArray(value) ? `[${size}]` : `{${size}}`}</span>
    </button>
  );
}

function Leaf({ name, value }: Pick<TreeLine, "name" | "value">): ReactElement {
  return (
    <div className="py-0.5 pl-4.5">
      <Copyable text={typeof value === "string" ? value : stringify(value)} label={name}>
        <span className="text-muted">
          <Inline text={name} />:{" "}
        </span>
        {typeof value === "string" ? (
          <Value text={`"${value}"`} />
        ) : (
          <span className="text-accent">{stringify(value)}</span>
        )}
      </Copyable>
    </div>
  );
}
