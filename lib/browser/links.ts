import { call, callJson } from "@/lib/api/client";
import type { Expiry } from "@/lib/api/expiry";
import { Refusal } from "@/lib/model/refusal";
import { removeItem, updateItem, type LibraryItem } from "./library";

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
