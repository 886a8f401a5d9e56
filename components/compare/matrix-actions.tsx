import { Share2 } from "lucide-react";
import { Suspense, useState, type ReactElement } from "react";
import { useEngine } from "@/components/hooks/use-async";
import { ShareDialog } from "@/components/share/lazy-share-dialog";
import { useCommands } from "@/components/shell/commands";
import { CopyButton } from "@/components/ui/copy";
import { engine } from "@/lib/browser/engine";
import { placeOf } from "@/lib/browser/place";
import type { ContainerRef } from "@/lib/browser/worker/comparisons";

export function MatrixActions({ refs }: { refs: ContainerRef[] }): ReactElement {
  const [id = "", otherId] = new Set(refs.map(({ id }) => id));
  return (
    <>
      <CopyButton text={() => engine("matrixMarkdown", refs)} label="Copy the matrix as Markdown">
        Markdown
      </CopyButton>
      {refs.some(({ id }) => placeOf(id) === "local") ? (
        !otherId && <ShareMatrix id={id} keys={refs.map(({ key }) => key)} />
      ) : (
        <CopyButton text={() => location.href} label="Copy the link to this matrix" className="button-primary">
          Copy link
        </CopyButton>
      )}
    </>
  );
}

function ShareMatrix({ id, keys }: { id: string; keys: string[] }): ReactElement {
  const [isOpen, setOpen] = useState(false);
  const { data: overview } = useEngine("overview", id);
  useCommands([{ group: "Actions", label: "Share", key: "s", run: () => setOpen(true) }]);
  return (
    <>
      <button className="button button-primary" onClick={() => setOpen(true)}>
        <Share2 aria-hidden />
        Share
      </button>
      <Suspense>
        {isOpen && overview && <ShareDialog sides={[{ overview }]} matrix={keys} onClose={() => setOpen(false)} />}
      </Suspense>
    </>
  );
}
