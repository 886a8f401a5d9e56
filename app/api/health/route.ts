import { storeStatus } from "@/lib/server/health";
import { originOf } from "@/lib/server/http/guards";
import { json } from "@/lib/server/http/responses";
import { route } from "@/lib/server/http/route";
import { services } from "@/lib/server/services";

export const GET = route("health", "read", async (request) => {
  const shared = services();
  return json({
    status: await storeStatus(shared),
    store: shared.store.database.dialect,
    uploadTokenRequired: shared.settings.uploadToken !== undefined,
    maxExpiry: shared.settings.maxExpiry,
    origin: originOf(request),
  });
});
