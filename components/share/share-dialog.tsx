import { Download } from "lucide-react";
import { useState, type ReactElement } from "react";
import { useAction, useEngine } from "@/components/hooks/use-async";
import { useView } from "@/components/hooks/use-view";
import { capturedAtOf, DetailsFields, detailsOf } from "@/components/library/details-fields";
import { Check } from "@/components/ui/controls";
import { Dialog } from "@/components/ui/dialog";
import { ErrorCallout, Loading } from "@/components/ui/states";
import { Expiry as ExpiryNote } from "@/components/ui/time";
import type { Expiry } from "@/lib/api/expiry";
import { engine } from "@/lib/browser/engine";
import { download } from "@/lib/browser/files";
import type { SharePart } from "@/lib/browser/worker/sharing";
import { unique } from "@/lib/model/group";
import type { ShareOptions } from "@/lib/redact/share";
import { ContainerChoice, sourceOf } from "./container-choice";
import { ExpirySelect, LinkField, LocalhostWarning, useServer } from "./parts";
import { RemovalList } from "./removal-list";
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
  const [parts, setParts] = useState<SharePart[]>(() =>
    sides.map(({ overview, key }) => ({
      id: overview.id,
      sources:
        second && key !== undefined
          ? [sourceOf(key)]
          : unique((matrix ?? overview.summaries.map(({ key }) => key)).map(sourceOf)).sort((a, b) => a - b),
    })),
  );
  const [choices, setChoices] = useState<Required<ShareOptions>>({ keep: [], remove: [], hideEnv: false, logs: false });
  const [extra, setExtra] = useState("");
  const [expires, setExpires] = useState<Expiry>("30d");
  const [details, setDetails] = useState(detailsOf(overview));
  const [link, setLink] = useState<{ url: string; expiresAt: string | null; unkeptTokens: string[] }>();
  const preview = useEngine("previewShare", parts, choices);
  const { busy, error, run } = useAction();
  const server = useServer(error);

  const choose = (changes: Partial<ShareOptions>): void => setChoices({ ...choices, ...changes });
  // Text that is typed and not yet added is still meant to go.
  const withExtra = (): Required<ShareOptions> =>
    extra ? { ...choices, remove: unique([...choices.remove, extra]) } : choices;
  const addExtra = (): void => {
    setChoices(withExtra());
    setExtra("");
  };
  const upload = async (): Promise<void> => {
    const described = second
      ? {}
      : {
          title: details.title === overview.title ? undefined : details.title,
          note: details.note,
          capturedAt: capturedAtOf(details),
        };
    const created = await engine("share", parts, withExtra(), {
      expires,
      uploadToken: server.token,
      collection: collection && { id: collection.id, addToken: collection.addToken },
      ...described,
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

  if (link) {
    return (
      <Dialog
        key="done"
        title="The link is ready"
        wide
        onClose={onClose}
        footer={
          <button type="button" className="button" onClick={onClose}>
            Done
          </button>
        }
      >
        <LinkField label="Link" url={link.url} />
        <LocalhostWarning url={link.url} />
        <p className="text-muted">
          Anyone who has it can open it. <ExpiryNote at={link.expiresAt} />.{" "}
          {link.unkeptTokens.length === 0
            ? "You can extend or delete it from this browser's library."
            : "This browser would not store its delete token, so keep that yourself."}
        </p>
        {link.unkeptTokens.map((token) => (
          <LinkField key={token} label="Delete token" url={token} />
        ))}
      </Dialog>
    );
  }
  const isBlocked = busy || !preview.data || parts.some(({ sources }) => sources.length === 0);
  const footer = (
    <>
      <div className="w-full empty:hidden">
        <ErrorCallout error={error ?? preview.error} />
      </div>
      <div className="mr-auto">
        <ExpirySelect value={expires} onChange={setExpires} />
      </div>
      <button
        type="button"
        className="button"
        disabled={isBlocked}
        title="Save exactly what would be uploaded"
        onClick={() => run(async () => download(await engine("redactedFile", parts, withExtra()), "redacted.json"))}
      >
        <Download aria-hidden />
        Download instead
      </button>
      <button className="button button-primary" disabled={isBlocked}>
        {busy ? "Working…" : collection ? "Add to the collection" : "Create the link"}
      </button>
    </>
  );
  const unmatched = preview.loading
    ? []
    : choices.remove.filter((text) => !preview.data?.removals.some(({ value }) => value.includes(text)));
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
      {!second && overview.summaries.some(({ key }) => sourceOf(key) > 0) && (
        <ContainerChoice
          summaries={overview.summaries}
          chosen={parts[0]?.sources ?? []}
          onChange={(sources) => setParts([{ id: overview.id, sources }])}
        />
      )}
      {preview.data ? (
        <RemovalList removals={preview.data.removals} keep={choices.keep} onKeep={(keep) => choose({ keep })} />
      ) : (
        !preview.error && <Loading label="Looking for secrets" />
      )}
      <div className="flex flex-wrap items-center gap-x-5 gap-y-2">
        <div className="flex min-w-0 flex-1 basis-72 gap-2">
          <input
            className="field flex-1"
            aria-label="Other text to remove"
            placeholder="Other text to remove, such as a host name"
            value={extra}
            onChange={({ target }) => setExtra(target.value)}
            onKeyDown={(event) => {
              if (event.key !== "Enter") return;
              event.preventDefault();
              addExtra();
            }}
          />
          <button type="button" className="button" disabled={!extra} onClick={addExtra}>
            Remove
          </button>
        </div>
        <Check label="Hide all env values" checked={choices.hideEnv} onChange={(hideEnv) => choose({ hideEnv })} />
        {preview.data?.hasLogs && (
          <Check label="Include logs" checked={choices.logs} onChange={(logs) => choose({ logs })} />
        )}
      </div>
      {unmatched.length > 0 && (
        <p role="status" className="wrap-anywhere text-warn">
          Not found in the dump: {unmatched.join(", ")}
        </p>
      )}
      {!second && (
        <details open={collection !== undefined}>
          <summary className="w-fit py-0.5 font-medium">Title, note and capture time</summary>
          <div className="mt-3 flex flex-col gap-3">
            <DetailsFields details={details} onChange={setDetails} />
          </div>
        </details>
      )}
    </Dialog>
  );
}
