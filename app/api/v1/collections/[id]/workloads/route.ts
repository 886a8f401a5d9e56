import { json } from "@/lib/server/http/responses";
import { route } from "@/lib/server/http/route";
import { services } from "@/lib/server/services";

export const GET = route<{ id: string }>("collection workloads", async (_, { id }) =>
  json({ workloads: await services().store.collections.workloads(id) }),
);
