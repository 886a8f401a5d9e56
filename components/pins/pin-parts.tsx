import clsx from "clsx";
import { Pin as PinIcon } from "lucide-react";
import type { ReactElement, ReactNode } from "react";
import { useFragment, useView, type ViewChanges } from "@/components/hooks/use-view";
import { CopyButton } from "@/components/ui/copy";
import { Few } from "@/components/ui/few";
import { IconButton } from "@/components/ui/icon-button";
import { ViewLink } from "@/components/ui/links";
import { Inline } from "@/components/ui/text";
import type { Pin } from "@/lib/model/pin";
import { usePins } from "./pins";

/** The target of the note that the address points to. */
export function useCited(): string | undefined {
  const [{ pins }, id] = [usePins(), useFragment().get("pin")];
  return pins.find((pin) => pin.id === id)?.target;
}

export function PinButton({
  target,
  about,
  isLabelled,
}: Pick<Pin, "target" | "about"> & { isLabelled?: boolean }): ReactNode {
  const { edit } = usePins();
  if (!edit) return null;
  return isLabelled ? (
    <button className="button" onClick={() => edit({ target, about })}>
      <PinIcon aria-hidden /> Pin a note
    </button>
  ) : (
    <IconButton
      label={`Pin a note: ${target}`}
      title="Pin a note"
      Icon={PinIcon}
      className="float-right -my-0.5 size-6! opacity-0 group-hover/row:opacity-100 focus-visible:opacity-100 pointer-coarse:opacity-100"
      onClick={() => edit({ target, about })}
    />
  );
}

const NOTE =
  "flex items-start gap-1.5 rounded-md bg-accent-soft px-2 py-1 font-sans text-sm font-normal text-ink wrap-anywhere";

export function PinNote({ target, className }: { target: string; className?: string }): ReactNode {
  const pin = usePins().pins.find((each) => each.target === target);
  return (
    pin && (
      <p role="note" className={clsx(NOTE, "w-fit", className)}>
        <PinIcon className="mt-0.5 text-accent" aria-hidden />
        <span className="min-w-0">
          <Inline text={pin.text} />
        </span>
      </p>
    )
  );
}

/** Every note, each with a link to its place. */
export function PinList(): ReactNode {
  const { pins, edit } = usePins();
  const view = useView();
  const viewOfPin = ({ id, view: own }: Pin): ViewChanges => ({
    c: null,
    r: null,
    tab: null,
    ac: null,
    bc: null,
    against: null,
    ...own,
    pin: id,
  });
  const line = (pin: Pin): ReactElement => (
    <div key={pin.id} className={NOTE}>
      <PinIcon className="mt-1 text-accent" aria-hidden />
      <p className="min-w-0 flex-1 py-0.5">
        <ViewLink to={viewOfPin(pin)} className="link mr-2">
          <Inline text={pin.target} />
        </ViewLink>
        <Inline text={pin.text} />
      </p>
      {!edit && (
        <CopyButton
          text={() => location.origin + location.pathname + view.href(viewOfPin(pin))}
          label={`Copy the link to the note on ${pin.target}`}
          className="size-6!"
        />
      )}
    </div>
  );
  return (
    pins.length > 0 && (
      <section aria-label="Pinned notes" className="flex flex-col gap-1">
        <Few items={pins} most={3}>
          {line}
        </Few>
      </section>
    )
  );
}
