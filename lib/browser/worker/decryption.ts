import { Refusal } from "@/lib/model/refusal";
import type { Snapshot } from "@/lib/model/snapshot";
import type { Sealed } from "@/lib/share/encryption";
import { readSnapshot } from "@/lib/snapshot/read";
import { unique } from "@/lib/util/group";
import { getItem } from "../library";

const offered = new Set<string>();

export const offerKey = (key: string): Promise<void> => Promise.resolve(void offered.add(key));

export interface Opened extends Sealed {
  key: string;
  snapshot: Snapshot;
}

/** Tries the keys of the addresses that were open here, and the one that the library has for this link. */
export async function decrypted(file: unknown, ownerId: string): Promise<Opened> {
  const [{ decrypt }, schemas] = await Promise.all([import("@/lib/share/encryption"), import("@/lib/api/schemas")]);
  const keys = unique([...offered, (await getItem(ownerId).catch(() => undefined))?.key ?? []].flat());
  if (keys.length === 0)
    throw new Refusal(
      "forbidden",
      "This link is encrypted, and its address has lost the key: the part from `#key=` on. Ask for the whole link. The server never had the key.",
    );
  const ciphertext = schemas.encrypted.safeParse(file).data?.ciphertext ?? "";
  for (const key of keys) {
    const opened = decrypt(key, ciphertext);
    const description = opened && schemas.sealed.safeParse(opened.description).data;
    if (!description) continue;
    const snapshot = await readSnapshot([{ path: "", content: opened.packedEnvelope }], { lazy: true });
    return { ...description, key, snapshot };
  }
  throw new Refusal(
    "forbidden",
    "This encrypted link cannot be opened. Its key, the part from `#key=` on, is cut short or wrong, or what the server holds was changed.",
  );
}
