import { expiryTime } from "@/lib/api/expiry";
import { shareQuery, type CreatedSnapshot } from "@/lib/api/schemas";
import { parseInstant } from "@/lib/util/time";
import { services } from "../services";
import { isoTime } from "../store/expiry";
import { withUpload } from "./body";
import { originOf } from "./guards";
import { json } from "./responses";
import { queryOf } from "./route";

/** Stores an upload, alone or in a collection. */
export async function share(request: Request, collectionId?: string): Promise<Response> {
  const query = queryOf(request, shareQuery);
  const { jobs, writer } = services();
  const packed = await withUpload(request, (upload) => jobs.run("share", { upload, query, collectionId }));
  const { id, deleteToken, expiresAt } = await writer.run("createSnapshot", {
    ...packed,
    expiresAt: expiryTime(query.expires, Date.now()),
    // Clients send the default by name, so it cannot be told from a choice.
    isDefaultExpiry: query.expires === "30d",
    capturedAt: query.capturedAt ? Date.parse(parseInstant(query.capturedAt) ?? "") : packed.capturedAt,
  });
  const url = `${originOf(request)}/s/${id}`;
  return json({ id, url, deleteToken, expiresAt: isoTime(expiresAt) } satisfies CreatedSnapshot, 201, {
    location: url,
  });
}
