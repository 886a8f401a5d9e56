import { useEngine } from "@/components/hooks/use-async";
import { Dialog } from "@/components/ui/dialog";
import { PageLink } from "@/components/ui/links";
import { comparePath, type Selection } from "@/lib/browser/paths";
import { pathOf } from "@/lib/browser/place";
import type { ReactElement } from "react";

export default function DroppedDialog({
  open,
  dropped,
  onClose,
}: {
  open: Selection;
  dropped: string;
  onClose: () => void;
}): ReactElement {
  const title = useEngine("overview", dropped).data?.title;
  const footer = (
    <>
      <PageLink href={pathOf(dropped)} className="button">
        Open it alone
      </PageLink>
      <PageLink data-autofocus href={comparePath(open, { id: dropped })} className="button button-primary">
        Compare the two
      </PageLink>
    </>
  );
  return (
    <Dialog title="Compare with the open snapshot?" onClose={onClose} footer={footer}>
      <p className="wrap-anywhere">
        <strong className="font-medium">{title ?? "The dump"}</strong> is now in your library.
      </p>
    </Dialog>
  );
}
