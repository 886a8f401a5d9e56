import { atMost, expiryTime, type Expiry } from "@/lib/api/expiry";
import { shareQuery } from "@/lib/api/queries";
import { Refusal } from "@/lib/model/refusal";
import { services } from "../services";
import { isoTime, type ExpiryTime } from "../store/expiry";
import type { NewSnapshot } from "../store/snapshots";
import { withUpload } from "./body";
import { originOf } from "./guards";
import { json } from "./responses";
import { queryOf } from "./route";

/** When a link that is made or extended now ends. The operator's limit cuts a longer wish short. */
export const expiryFor = (wanted: Expiry): ExpiryTime =>
  expiryTime(atMost(wanted, services().settings.maxExpiry), Date.now());

/** Stores an upload: one snapshot, alone or in a collection, or the two sides of a comparison. */
export async function share(
  request: Request,
  { collectionId, names = ["file"] }: { collectionId?: string; names?: string[] } = {},
): Promise<Response> {
  const query = queryOf(request, shareQuery);
  if (query.anonymize && (!query.redact || query.encrypted))
    throw new Refusal(
      "bad-request",
      "anonymize=true is a part of redaction, so it goes with neither redact=false nor encrypted=true.",
    );
  if (query.encrypted && collectionId)
    throw new Refusal("bad-request", "A collection lists and searches its snapshots, so it takes no encrypted one.");
  const chosenToken = request.headers.get("x-delete-token") ?? undefined;
  if (chosenToken !== undefined && !/^[\w-]{32,200}$/.test(chosenToken))
    throw new Refusal("bad-request", "X-Delete-Token must be 32 to 200 random letters and digits.");
  const { jobs, writer } = services();
  const packed = await withUpload(request, (upload) => jobs.run("share", { upload, query, names, collectionId }));
  const expiry = expiryFor(query.expires);
  // Clients send the default by name, so it cannot be told from a choice.
  const [first, second] = packed.map((side) => ({
    ...side,
    expiresAt: expiry,
    isDefaultExpiry: query.expires === "30d",
  })) as [NewSnapshot, NewSnapshot?];
  const { id, partnerId, deleteToken, expiresAt } = await writer.run("createSnapshot", first, second, chosenToken);
  // The sender has gone, and will never get the link or its token.
  if (request.signal.aborted) await writer.run("deleteSnapshot", id, deleteToken);
  const url = originOf(request) + (partnerId ? `/compare?a=${id}&b=${partnerId}` : `/s/${id}`);
  return json({ id, afterId: partnerId, url, deleteToken, expiresAt: isoTime(expiresAt) }, 201, { location: url });
}
