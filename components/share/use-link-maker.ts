import { uploadOf, type UploadOptions } from "@/lib/api/client";
import type { CreatedSnapshot } from "@/lib/api/schemas";
import { engine } from "@/lib/browser/engine";
import { askToKeepLibrary, changeItem, removeItem, updateItem, type LibraryItem } from "@/lib/browser/library";
import { deleteLink, followUpload } from "@/lib/browser/links";
import { startUpload } from "@/lib/browser/upload";
import type { SharePart } from "@/lib/browser/worker/sharing";
import { Refusal } from "@/lib/model/refusal";
import type { Pseudonym } from "@/lib/share/anonymize/anonymizer";
import type { LinkOptions } from "@/lib/share/choices";
import { useEffect, useRef, useState } from "react";

type Created = CreatedSnapshot & { afterId?: string };

export interface Made extends Created {
  key: string | undefined;
  mapping: Pseudonym[] | undefined;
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
    const remember = (fields: Partial<LibraryItem>): Promise<boolean> =>
      changeItem(item.id, () => ({ ...item, ...fields })).then(
        () => true,
        () => false,
      );
    // First, since the page may be gone by the time that the link exists.
    await remember({ isUnconfirmed: true });
    if (state.current.isClosed) return void (await removeItem(item.id));
    const upload = startUpload<Created>(
      ...uploadOf(uploads, { ...options, deleteToken: item.deleteToken, keepsSecrets: Boolean(choices.keep?.length) }),
      setSent,
    );
    state.current.cancel = () => {
      upload.cancel();
      void updateItem(item.id, { isCancelled: true }).catch(() => undefined);
    };
    const created = await upload.answer
      .catch((error: unknown) => {
        const isRefused = error instanceof Refusal && error.code !== "unavailable";
        // Otherwise the last byte may have gone, whatever the browser says.
        (isRefused ? removeItem(item.id) : followUpload({ ...item, isCancelled: state.current.isClosed })).catch(
          () => undefined,
        );
        throw error;
      })
      .finally(() => {
        state.current.cancel = undefined;
        setSent(undefined);
      });
    const isRemembered = await remember({ expiresAt: created.expiresAt });
    askToKeepLibrary();
    if (state.current.isClosed) return void (await deleteLink(item));
    return { ...created, key: item.key, mapping: item.mapping, isRemembered };
  };
  return { sent, make };
}
