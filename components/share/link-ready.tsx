import type { ReactElement } from "react";
import { Dialog } from "@/components/ui/dialog";
import { Expiry } from "@/components/ui/time";
import { LinkField, LocalhostWarning } from "./parts";

export interface MadeLink {
  url: string;
  expiresAt: string | null;
  /** Delete tokens that the library could not store. */
  unkeptTokens: string[];
}

export function LinkReady({ link, onClose }: { link: MadeLink; onClose: () => void }): ReactElement {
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
        Anyone who has it can open it. <Expiry at={link.expiresAt} />.{" "}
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
