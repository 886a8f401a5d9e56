import { useState, type ReactElement } from "react";
import { useAction } from "@/components/hooks/use-async";
import { Dialog } from "@/components/ui/dialog";
import { ErrorCallout } from "@/components/ui/states";
import { updateItem, type LibraryItem } from "@/lib/browser/library";
import { capturedAtOf, DetailsFields, detailsOf } from "./details-fields";

export default function DetailsDialog({ item, onClose }: { item: LibraryItem; onClose: () => void }): ReactElement {
  const [details, setDetails] = useState(detailsOf(item));
  const { error, run } = useAction();
  const isLocal = item.kind === "local";
  const save = async (): Promise<void> => {
    const capturedAt = capturedAtOf(details);
    const own = {
      note: details.note.trim() || null,
      capturedAt: capturedAt ?? (item.capturedAtGiven ? new Date().toISOString() : item.capturedAt),
      capturedAtGiven: capturedAt !== undefined,
    };
    await updateItem(item.id, { title: details.title.trim() || item.title, ...(isLocal && own) });
    onClose();
  };
  return (
    <Dialog
      title="Rename"
      onClose={onClose}
      onSubmit={() => run(save)}
      footer={<button className="button button-primary">Save</button>}
    >
      <DetailsFields details={details} onChange={setDetails} onlyTitle={!isLocal} />
      {!isLocal && <p className="text-muted">The new title shows only in this browser.</p>}
      <ErrorCallout error={error} />
    </Dialog>
  );
}
