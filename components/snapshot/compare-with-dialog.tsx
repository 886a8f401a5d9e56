import { useLibrary } from "@/components/hooks/use-library";
import { useIntake } from "@/components/intake/intake";
import { Dialog } from "@/components/ui/dialog";
import { PageLink } from "@/components/ui/links";
import { Empty } from "@/components/ui/states";
import { VerdictLabel } from "@/components/ui/status";
import { Time } from "@/components/ui/time";
import { comparePath, type Selection } from "@/lib/browser/paths";
import type { ReactElement } from "react";

export default function CompareWithDialog({
  selection,
  onClose,
}: {
  selection: Selection;
  onClose: () => void;
}): ReactElement {
  const { pickFiles } = useIntake();
  const others = useLibrary().data?.filter(({ id, kind }) => id !== selection.id && kind !== "collection");
  const pick = (): void => {
    onClose();
    pickFiles();
  };
  return (
    <Dialog
      title="Compare with"
      onClose={onClose}
      footer={
        <button type="button" className="button" onClick={pick}>
          Choose a file
        </button>
      }
    >
      {others?.length === 0 && (
        <Empty title="The library holds no other snapshot">Choose a file, or drop one on the page.</Empty>
      )}
      <ul className="-m-2 empty:hidden">
        {others?.map(({ id, title, gist, capturedAt, kind }) => (
          <li key={id}>
            <PageLink
              href={comparePath(selection, { id })}
              className="flex flex-wrap justify-between gap-x-4 rounded-md p-2 hover:bg-sunken"
            >
              <span className="min-w-0">
                <span className="block font-medium wrap-anywhere">{title}</span>
                <span className="text-xs text-muted">
                  <Time value={capturedAt} precision="minute" />
                  {kind === "shared" && " · shared link"}
                </span>
              </span>
              {gist && <VerdictLabel {...gist} />}
            </PageLink>
          </li>
        ))}
      </ul>
    </Dialog>
  );
}
