import type { ReactElement } from "react";
import { useAction } from "@/components/hooks/use-async";
import { lazyView } from "@/components/ui/lazy-view";
import { ErrorCallout } from "@/components/ui/states";
import { engine } from "@/lib/browser/engine";
import { download } from "@/lib/browser/files";
import type { SharePart } from "@/lib/browser/worker/sharing";
import { sourcesAtFirst, type Side } from "./view-link";

export const ShareDialog = lazyView(() => import("./share-dialog"), DownloadInstead);

/** The worker can redact without the dialog, with the choices that the dialog starts from. */
function DownloadInstead({ sides }: { sides: Side[] }): ReactElement {
  const { busy, error, run } = useAction();
  const parts = sides.map((side): SharePart => ({
    id: side.overview.id,
    sources: sourcesAtFirst(side, sides.length > 1),
    isWhole: false,
    title: "",
    note: "",
    pins: [],
  }));
  return (
    <>
      <div className="w-full empty:hidden">
        <ErrorCallout error={error} />
      </div>
      <button
        type="button"
        className="button"
        disabled={busy}
        onClick={() => run(async () => download(await engine("redactedFile", parts, {}), "redacted.json"))}
      >
        Download it redacted
      </button>
    </>
  );
}
