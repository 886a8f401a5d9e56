import { useAction, useDebounced, useEngine } from "@/components/hooks/use-async";
import { useView } from "@/components/hooks/use-view";
import { capturedAtOf, DetailsFields, detailsOf, type Details } from "@/components/library/details-fields";
import { usePins } from "@/components/pins/pins";
import { Check } from "@/components/ui/controls";
import { Dialog } from "@/components/ui/dialog";
import { ErrorCallout, Loading } from "@/components/ui/states";
import { Inline } from "@/components/ui/text";
import type { Expiry } from "@/lib/api/expiry";
import { withKey } from "@/lib/api/links";
import { engine } from "@/lib/browser/engine";
import { download } from "@/lib/browser/files";
import type { SharePart } from "@/lib/browser/worker/sharing";
import { positionIn } from "@/lib/model/keys";
import { unique } from "@/lib/util/group";
import { Download } from "lucide-react";
import { useState, type ReactElement } from "react";
import { CauseWarning } from "./cause-warning";
import { DEFAULT_CHOICES, type Choices } from "./choices";
import { ContainerChoice } from "./container-choice";
import { ExtraRemovals } from "./extra-removals";
import { LinkReady } from "./link-ready";
import { LeftBehind } from "./left-behind";
import { Mapping } from "./mapping";
import { pinsThatGo, titleOfPart } from "./partial-share";
import { ExpirySelect, LocalhostWarning } from "./parts";
import { RemovalList } from "./removal-list";
import { useLinkMaker, type Made } from "./use-link-maker";
import { useServer } from "./use-server";
import { linkTo, linkToMatrix, sourcesAtFirst, type Side } from "./view-link";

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
  const [chosen, setChosen] = useState(() => sides.map((side) => sourcesAtFirst(side, second !== undefined, matrix)));
  const [edits, setEdits] = useState<Partial<Details>[]>([]);
  const [choices, setChoices] = useState(DEFAULT_CHOICES);
  const [typed, setTyped] = useState({ remove: "", words: "" });
  const [isEncrypted, setEncrypted] = useState(false);
  const [heldBack, setHeldBack] = useState<string[]>([]);
  const { sent, make } = useLinkMaker();
  const [expires, setExpires] = useState<Expiry>(collection ? "never" : "30d");
  const [link, setLink] = useState<Made>();
  const described = sides.map(({ overview }, i) => {
    const sources = chosen[i] ?? [];
    return {
      id: overview.id,
      sources,
      isWhole: new Set(overview.summaries.map(({ key }) => positionIn(key))).size === sources.length,
      details: { ...detailsOf(overview), title: titleOfPart(overview, sources), ...edits[i] },
    };
  });
  const pins = pinsThatGo(usePins().pins, described);
  const parts = described.map(({ details, ...part }, i): SharePart => ({
    ...part,
    title: details.title,
    note: details.note,
    capturedAt: capturedAtOf(details),
    pins: i === 0 ? pins.filter(({ id }) => !heldBack.includes(id)) : [],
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
    const withTyped = (list: "remove" | "words"): string[] =>
      unique([...choices[list], typed[list].trim()]).filter(Boolean);
    const all = { ...choices, remove: withTyped("remove"), words: withTyped("words") };
    setChoices(all);
    setTyped({ remove: "", words: "" });
    return all;
  };
  const listOfTexts = (list: "remove" | "words") => ({
    typed: typed[list],
    onType: (text: string) => setTyped({ ...typed, [list]: text }),
    onAdd: addExtra,
    added: choices[list],
    unmatched: preview.data?.unmatched ?? [],
    onForget: (text: string) => choose({ [list]: choices[list].filter((other) => other !== text) }),
  });

  const upload = async (): Promise<void> => {
    const made = await make(parts, addExtra(), { expires, isEncrypted, uploadToken: server.token, collection });
    if (!made) return;
    server.keepToken();
    if (collection) return collection.onAdded();
    const url = (matrix && linkToMatrix(made, matrix, parts)) ?? linkTo(made, sides, parts, view);
    setLink({ ...made, url: withKey(url, made.key) });
  };

  if (link) return <LinkReady link={link} onClose={onClose} />;
  const isBlocked = busy || !preview.data || parts.some(({ sources }) => sources.length === 0);
  const footer = (
    <>
      <div className="flex w-full flex-col gap-2 empty:hidden">
        <ErrorCallout error={error ?? preview.error} />
        {preview.data && <CauseWarning {...preview.data} isPartial={described.some(({ isWhole }) => !isWhole)} />}
      </div>
      <div className="mr-auto">
        <ExpirySelect
          value={expires}
          onChange={setExpires}
          most={server.maxExpiry}
          inCollection={collection !== undefined}
        />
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
      {busy && (
        <button type="button" className="button" onClick={onClose}>
          Cancel
        </button>
      )}
      <button className="button button-primary" disabled={isBlocked}>
        {busy
          ? sent === undefined
            ? "Working…"
            : sent < 1
              ? `Sending ${Math.floor(sent * 100)}%`
              : "Storing…"
          : collection
            ? "Add to the collection"
            : "Create the link"}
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
      {server.tokenField}
      {preview.data ? (
        <RemovalList removals={preview.data.removals} choices={choices} onChange={choose} />
      ) : (
        !preview.error && <Loading label="Looking for secrets" />
      )}
      <ExtraRemovals label="Other text to remove" example="a token" action="Remove" {...listOfTexts("remove")} />
      {preview.data && <LeftBehind preview={preview.data} choices={choices} onChange={choose} />}
      <div className="flex flex-wrap items-center gap-x-5 gap-y-2">
        <Check label="Hide all env values" checked={choices.hideEnv} onChange={(hideEnv) => choose({ hideEnv })} />
        <Check
          label="Anonymise for outsiders"
          checked={choices.anonymize}
          onChange={(anonymize) => choose({ anonymize })}
        />
        {!collection && <Check label="Encrypt" checked={isEncrypted} onChange={setEncrypted} />}
      </div>
      {isEncrypted && (
        <p className="text-muted">
          The key goes only into the link. The server cannot read or preview it, and without the key nobody can.
        </p>
      )}
      {choices.anonymize && (
        <section className="flex flex-col gap-2 rounded-lg border p-3">
          <p className="text-muted">
            Addresses, machines, domains, namespaces, projects, image owners, cloud accounts, buckets and users get
            pseudonyms. The names of workloads and of people stay unless you add them.
          </p>
          <ExtraRemovals
            label="Other words to anonymise"
            example="the company's name"
            action="Anonymise"
            {...listOfTexts("words")}
          />
          {preview.data && !preview.loading && <Mapping mapping={preview.data.mapping} />}
        </section>
      )}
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
      {pins.length > 0 && (
        <section aria-label="Pinned notes" className="wrap-anywhere">
          <h3 className="font-semibold">Pinned notes</h3>
          {pins.map(({ id, target, text }) => (
            <Check
              key={id}
              label={`${target}: ${text}`}
              checked={!heldBack.includes(id)}
              onChange={(goes) => setHeldBack(goes ? heldBack.filter((other) => other !== id) : [...heldBack, id])}
            />
          ))}
        </section>
      )}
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
      {!collection && <LocalhostWarning url={server.origin} />}
    </Dialog>
  );
}
