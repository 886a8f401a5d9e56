import { expiryTime } from "@/lib/api/expiry";
import { expiryQuery, pageQuery } from "@/lib/api/schemas";
import { json } from "@/lib/server/http/responses";
import { queryOf, route } from "@/lib/server/http/route";
import { services } from "@/lib/server/services";
import { isoTime } from "@/lib/server/store/expiry";

export const GET = route<{ id: string }>("collection", "read", async (request, { id }) =>
  json(await services().store.collections.page(id, queryOf(request, pageQuery))),
);

export const PATCH = route<{ id: string }>("collection", "manage", async (request, { id }) => {
  const expiresAt = expiryTime(queryOf(request, expiryQuery).expires, Date.now());
  await services().writer.run("setCollectionExpiry", id, request.headers.get("x-delete-token"), expiresAt);
  return json({ id, expiresAt: isoTime(expiresAt) });
});

export const DELETE = route<{ id: string }>("collection", "manage", async (request, { id }) => {
  await services().writer.run("deleteCollection", id, request.headers.get("x-delete-token"));
  return new Response(null, { status: 204 });
});
