import { useEffect, useRef, useState } from "react";
import { uploadOf, type UploadOptions } from "@/lib/api/client";
import type { CreatedSnapshot } from "@/lib/api/schemas";
import { engine } from "@/lib/browser/engine";
import { askToKeepLibrary, changeItem, type LibraryItem } from "@/lib/browser/library";
import { deleteLink } from "@/lib/browser/links";
import { startUpload } from "@/lib/browser/upload";
import type { SharePart } from "@/lib/browser/worker/sharing";
import type { StandIn } from "@/lib/share/anonymize/anonymizer";
import type { LinkOptions } from "@/lib/share/prepare";

type Created = CreatedSnapshot & { afterId?: string };

export interface Made extends Created {
  key: string | undefined;
  mapping: StandIn[] | undefined;
  /** Whether the library could keep its token. */
  isRemembered: boolean;
}

/** Makes a link. Closing the dialog cancels that, and a link that is made all the same is deleted. */
export function useLinkMaker(): {
  sent: number | undefined;
  make: (parts: SharePart[], choices: LinkOptions, options: UploadOptions) => Promise<Made | undefined>;
} {
  const [sent, setSent] = useState<number>();
  const state = useRef<{ isClosed: boolean; cancel?: () => void }>({ isClosed: false });
  useEffect(() => {
    const own = Object.assign(state.current, { isClosed: false });
    return () => {
      own.isClosed = true;
      own.cancel?.();
    };
  }, []);

  const make = async (parts: SharePart[], choices: LinkOptions, options: UploadOptions): Promise<Made | undefined> => {
    const { uploads, item } = await engine("packShare", parts, choices, Boolean(options.isEncrypted));
    if (state.current.isClosed) return undefined;
    const upload = startUpload<Created>(
      ...uploadOf(uploads, { ...options, keepsSecrets: Boolean(choices.keep?.length) }),
      setSent,
    );
    state.current.cancel = upload.cancel;
    const created = await upload.answer.finally(() => setSent(undefined));
    const { id, afterId, deleteToken, expiresAt } = created;
    const kept: LibraryItem = {
      ...item,
      id,
      kind: "shared",
      deleteToken,
      expiresAt,
      comparison: afterId ? [id, afterId] : null,
    };
    // First, so that the token is not lost if the deletion fails.
    const isRemembered = await changeItem(id, () => kept).then(
      () => true,
      () => false,
    );
    askToKeepLibrary();
    if (state.current.isClosed) return void (await deleteLink(kept));
    return { ...created, key: item.key, mapping: item.mapping, isRemembered };
  };
  return { sent, make };
}
