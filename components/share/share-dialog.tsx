import { Download } from "lucide-react";
import { useState, type ReactElement } from "react";
import { useAction, useDebounced, useEngine } from "@/components/hooks/use-async";
import { useView } from "@/components/hooks/use-view";
import { capturedAtOf, DetailsFields, detailsOf, type Details } from "@/components/library/details-fields";
import { Check } from "@/components/ui/controls";
import { Dialog } from "@/components/ui/dialog";
import { ErrorCallout, Loading } from "@/components/ui/states";
import { Inline } from "@/components/ui/text";
import { titleOfContainers } from "@/lib/analysis/title";
import type { Expiry } from "@/lib/api/expiry";
import { engine } from "@/lib/browser/engine";
import { download } from "@/lib/browser/files";
import type { SharePart } from "@/lib/browser/worker/sharing";
import { positionIn } from "@/lib/model/keys";
import { unique } from "@/lib/util/group";
import { ContainerChoice } from "./container-choice";
import { ExtraRemovals } from "./extra-removals";
import { LinkReady, type MadeLink } from "./link-ready";
import { ExpirySelect, LocalhostWarning, useServer } from "./parts";
import { RemovalList, type Choices } from "./removal-list";
import { linkTo, linkToMatrix, type Side } from "./view-link";

interface Props {
  /** One snapshot, or the two sides of a comparison. */
  sides: [Side] | [Side, Side];
  /** The keys of the containers in the matrix that is being shared. */
  matrix?: string[];
  collection?: { id: string; addToken: string; onAdded: () => void };
  onClose: () => void;
}

export default function ShareDialog({ sides, matrix, collection, onClose }: Props): ReactElement {
  const view = useView();
  const [{ overview }, second] = sides;
  const [chosen, setChosen] = useState(() =>
    sides.map(({ overview, key }) =>
      second && key !== undefined
        ? [positionIn(key)]
        : unique((matrix ?? overview.summaries.map(({ key }) => key)).map(positionIn)).sort((a, b) => a - b),
    ),
  );
  const [edits, setEdits] = useState<Partial<Details>[]>([]);
  const [choices, setChoices] = useState<Choices>({
    keep: [],
    remove: [],
    removeCopies: [],
    hideEnv: false,
    logs: false,
  });
  const [extra, setExtra] = useState("");
  const [expires, setExpires] = useState<Expiry>(collection ? "never" : "30d");
  const [link, setLink] = useState<MadeLink>();
  const described = sides.map(({ overview }, i) => {
    const sources = chosen[i] ?? [];
    return {
      id: overview.id,
      sources,
      isWhole: new Set(overview.summaries.map(({ key }) => positionIn(key))).size === sources.length,
      details: { ...detailsOf(overview), title: titleOfPart(overview, sources), ...edits[i] },
    };
  });
  const parts = described.map(({ details, ...part }): SharePart => ({
    ...part,
    title: details.title,
    note: details.note,
    capturedAt: capturedAtOf(details),
  }));
  const settled = useDebounced(JSON.stringify(parts), 200);
  const preview = useEngine("previewShare", JSON.parse(settled) as SharePart[], choices);
  const { busy, error, run, clearError } = useAction();
  const server = useServer(error);

  const choose = (changes: Partial<Choices>): void => {
    setChoices({ ...choices, ...changes });
    clearError();
  };
  // Text that is typed and not yet added is still meant to go.
  const addExtra = (): Choices => {
    const all = extra.trim() ? { ...choices, remove: unique([...choices.remove, extra.trim()]) } : choices;
    setChoices(all);
    setExtra("");
    return all;
  };
  const upload = async (): Promise<void> => {
    const created = await engine("share", parts, addExtra(), {
      expires,
      uploadToken: server.token,
      collection: collection && { id: collection.id, addToken: collection.addToken },
    });
    server.keepToken();
    if (collection) collection.onAdded();
    else
      setLink({
        url: (matrix && linkToMatrix(created, matrix, parts)) ?? linkTo(created, sides, parts, view),
        expiresAt: created[0]?.expiresAt ?? null,
        unkeptTokens: created.filter(({ isRemembered }) => !isRemembered).map(({ deleteToken }) => deleteToken),
      });
  };

  if (link) return <LinkReady link={link} onClose={onClose} />;
  const isBlocked = busy || !preview.data || parts.some(({ sources }) => sources.length === 0);
  const footer = (
    <>
      <div className="w-full empty:hidden">
        <ErrorCallout error={error ?? preview.error} />
      </div>
      <div className="mr-auto">
        <ExpirySelect value={expires} onChange={setExpires} inCollection={collection !== undefined} />
      </div>
      <button
        type="button"
        className="button"
        disabled={isBlocked}
        title="Save exactly what would be uploaded"
        onClick={() => run(async () => download(await engine("redactedFile", parts, addExtra()), "redacted.json"))}
      >
        <Download aria-hidden />
        Download instead
      </button>
      <button className="button button-primary" disabled={isBlocked}>
        {busy ? "Working…" : collection ? "Add to the collection" : "Create the link"}
      </button>
    </>
  );
  return (
    <Dialog
      title={collection ? "Add to the collection" : second ? "Share this comparison" : "Share"}
      wide
      onClose={onClose}
      onSubmit={() => run(upload)}
      footer={footer}
    >
      <p className="text-muted">
        Secrets are removed in this browser, before anything is sent. That is best effort: check the list, and add what
        it missed.
      </p>
      {!collection && <LocalhostWarning url={server.origin} />}
      {server.tokenField}
      {!second && overview.summaries.some(({ key }) => positionIn(key) > 0) && (
        <ContainerChoice
          summaries={overview.summaries}
          chosen={parts[0]?.sources ?? []}
          onChange={(sources) => setChosen([sources])}
        />
      )}
      {preview.data && preview.data.context.length > 0 && (
        <p className="text-muted">
          What surrounds them goes too: {preview.data.context.map(([kind, count]) => `${kind} (${count})`).join(", ")}.
        </p>
      )}
      {preview.data ? (
        <RemovalList removals={preview.data.removals} choices={choices} onChange={choose} />
      ) : (
        !preview.error && <Loading label="Looking for secrets" />
      )}
      <ExtraRemovals
        typed={extra}
        onType={setExtra}
        onAdd={addExtra}
        added={choices.remove}
        unmatched={preview.data?.unmatched ?? []}
        onForget={(text) => choose({ remove: choices.remove.filter((other) => other !== text) })}
      />
      <div className="flex flex-wrap items-center gap-x-5 gap-y-2">
        <Check label="Hide all env values" checked={choices.hideEnv} onChange={(hideEnv) => choose({ hideEnv })} />
        {preview.data?.hasLogs && (
          <Check label="Include logs" checked={choices.logs} onChange={(logs) => choose({ logs })} />
        )}
      </div>
      {described.map(({ details }, i) => (
        <details key={i} open={collection !== undefined}>
          <summary className="py-0.5 wrap-anywhere">
            <span className="font-medium">
              {second ? (i === 0 ? "Left side" : "Right side") : "Title, note and capture time"}
            </span>
            <span className="ml-2 text-muted">
              <Inline text={[details.title, details.note].filter(Boolean).join(" · ")} />
            </span>
          </summary>
          <div className="mt-3 flex flex-col gap-3">
            <DetailsFields
              details={details}
              onChange={({ title, ...rest }) =>
                setEdits(
                  Object.assign([...edits], {
                    [i]: { ...edits[i], ...rest, ...(title !== details.title && { title }) },
                  }),
                )
              }
            />
          </div>
        </details>
      ))}
    </Dialog>
  );
}

/** A title that was made from all of a snapshot's containers may name one that stays behind. */
function titleOfPart({ title, summaries, gist }: Side["overview"], sources: number[]): string {
  const isGoing = new Set(sources);
  const going = summaries.filter(({ key }) => isGoing.has(positionIn(key)));
  if (going.length === summaries.length || (title !== gist.title && !title.startsWith(`${gist.title} `))) return title;
  return titleOfContainers(going) + title.slice(gist.title.length);
}
