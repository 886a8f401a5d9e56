import { json } from "@/lib/server/http/responses";
import { route } from "@/lib/server/http/route";
import { refreshCollection } from "@/lib/server/refresh";
import { services } from "@/lib/server/services";

export const GET = route<{ id: string }>("collection workloads", "read", async (_, { id }) => {
  await refreshCollection(services(), id);
  return json({ workloads: await services().store.collections.workloads(id) });
});
