import type { ReactElement } from "react";
import { Dialog } from "@/components/ui/dialog";
import { Expiry } from "@/components/ui/time";
import { Mapping } from "./mapping";
import { LinkField, LocalhostWarning } from "./parts";
import type { Made } from "./use-link-maker";

export function LinkReady({ link, onClose }: { link: Made; onClose: () => void }): ReactElement {
  const footer = (
    <button type="button" className="button" onClick={onClose}>
      Done
    </button>
  );
  return (
    <Dialog title="The link is ready" wide onClose={onClose} footer={footer}>
      <LinkField label="Link" url={link.url} />
      <LocalhostWarning url={link.url} />
      <p className="text-muted">
        {link.key
          ? "It is encrypted, and opens for anyone who has all of it, with the part after #."
          : "Anyone who has it can open it."}{" "}
        <Expiry at={link.expiresAt} />.{" "}
        {link.isRemembered
          ? "You can extend or delete it from this browser's library."
          : "This browser would not store its delete token, so keep that yourself."}
      </p>
      {!link.isRemembered && <LinkField label="Delete token" url={link.deleteToken} />}
      {link.mapping && <Mapping mapping={link.mapping} />}
    </Dialog>
  );
}
