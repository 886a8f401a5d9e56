import { shareQuery, type CreatedSnapshot } from "@/lib/api/schemas";
import { services } from "../services";
import { withUpload } from "./body";
import { originOf } from "./guards";
import { json } from "./responses";
import { queryOf } from "./route";

/** Stores an upload, alone or in a collection. */
export async function share(request: Request, collectionId?: string): Promise<Response> {
  const query = queryOf(request, shareQuery);
  const { id, deleteToken, expiresAt } = await withUpload(request, (upload) =>
    services().jobs.run("share", { upload, query, collectionId }),
  );
  const url = `${originOf(request)}/s/${id}`;
  return json({ id, url, deleteToken, expiresAt } satisfies CreatedSnapshot, 201, { location: url });
}
