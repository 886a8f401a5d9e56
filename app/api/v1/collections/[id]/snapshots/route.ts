import { route } from "@/lib/server/http/route";
import { share } from "@/lib/server/http/share";
import { services } from "@/lib/server/services";

export const POST = route<{ id: string }>("collection snapshots", "create", async (request, { id }) => {
  await services().store.collections.authorise(id, request.headers.get("x-add-token"), "add");
  return share(request, { collectionId: id });
});
