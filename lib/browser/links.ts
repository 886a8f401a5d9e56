import { call, callJson } from "@/lib/api/client";
import type { Expiry } from "@/lib/api/expiry";
import { Refusal } from "@/lib/model/refusal";
import { listItems, removeItem, updateItem, type LibraryItem } from "./library";

type Link = Pick<LibraryItem, "id" | "kind" | "deleteToken">;

const pathOf = ({ kind, id }: Link): string => `v1/${kind === "collection" ? "collections" : "snapshots"}/${id}`;

export async function deleteLink(item: Link): Promise<void> {
  await call("", pathOf(item), { method: "DELETE", headers: { "x-delete-token": item.deleteToken } }).catch(
    (error: unknown) => {
      const isGoneAlready = error instanceof Refusal && error.code === "not-found";
      if (!isGoneAlready) throw error;
    },
  );
  await removeItem(item.id);
}

/** Longer than the server lets an upload wait and be read. */
const UPLOAD_OVER_MS = 30 * 60_000;

/** Whether it is known by now what became of it. */
async function confirm(item: LibraryItem): Promise<boolean> {
  try {
    const { expiresAt } = await callJson<{ expiresAt: string | null }>("", `${pathOf(item)}/index`);
    await (item.isCancelled ? deleteLink(item) : updateItem(item.id, { isUnconfirmed: false, expiresAt }));
    return true;
  } catch (error) {
    const wasNeverStored =
      error instanceof Refusal && error.code === "not-found" && Date.now() - item.openedAt > UPLOAD_OVER_MS;
    if (wasNeverStored) await removeItem(item.id);
    return wasNeverStored;
  }
}

/** Asks after an upload that was never answered. If it was stored all the same, it is deleted or joins the library. */
export async function followUpload(item: LibraryItem): Promise<void> {
  for (let pause = 1000; !(await confirm(item)) && pause < UPLOAD_OVER_MS; pause *= 2)
    await new Promise((resolve) => setTimeout(resolve, pause));
}

/** Those that an earlier page left. */
export async function followUploads(): Promise<void> {
  await Promise.all((await listItems()).filter(({ isUnconfirmed }) => isUnconfirmed).map(followUpload));
}

export async function setExpiry(item: LibraryItem, expires: Expiry): Promise<void> {
  const { expiresAt } = await callJson<{ expiresAt: string | null }>("", pathOf(item), {
    method: "PATCH",
    query: { expires },
    headers: { "x-delete-token": item.deleteToken },
  });
  await updateItem(item.id, { expiresAt });
}

export const isOnlyThisMachine = (url: string): boolean =>
  /^(localhost|.*\.localhost|127(\.\d+){3}|\[::1\]|0\.0\.0\.0)$/.test(new URL(url).hostname);
