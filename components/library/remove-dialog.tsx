import type { ReactElement } from "react";
import { useAction } from "@/components/hooks/use-async";
import { Dialog } from "@/components/ui/dialog";
import { ErrorCallout } from "@/components/ui/states";
import { deleteLink } from "@/lib/browser/links";
import { removeItem, type LibraryItem } from "@/lib/browser/library";

export default function RemoveDialog({ item, onClose }: { item: LibraryItem; onClose: () => void }): ReactElement {
  const { busy, error, run } = useAction();
  const footer = (
    <>
      <button type="button" data-autofocus className="button" onClick={onClose}>
        Cancel
      </button>
      <button
        type="button"
        className={item.deleteToken ? "button" : "button button-danger"}
        disabled={busy}
        onClick={() => run(() => removeItem(item.id).then(onClose))}
      >
        Remove from the library
      </button>
      {item.deleteToken && (
        <button
          type="button"
          className="button button-danger"
          disabled={busy}
          onClick={() => run(() => deleteLink(item).then(onClose))}
        >
          Delete for everyone
        </button>
      )}
    </>
  );
  return (
    <Dialog title={`Remove ${item.title}?`} onClose={onClose} footer={footer}>
      <p>
        {item.kind === "local"
          ? "This browser's copy is erased. Links that were made from it keep working."
          : "Removing it from the library leaves the link working for whoever has it."}
        {item.deleteToken && " Only this library holds the token that can delete the link, and that goes with it."}
      </p>
      <ErrorCallout error={error} />
    </Dialog>
  );
}
