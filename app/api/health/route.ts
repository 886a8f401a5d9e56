import { originOf } from "@/lib/server/http/guards";
import { json } from "@/lib/server/http/responses";
import { route } from "@/lib/server/http/route";
import { services } from "@/lib/server/services";

export const GET = route("health", async (request) => {
  const shared = services();
  const { database, snapshots } = shared.store;
  await database.check({ write: shared.mayBeUnwritable });
  shared.mayBeUnwritable = false;
  const status = (await snapshots.isOverQuota()) ? "over-quota" : "ok";
  return json({
    status,
    store: database.dialect,
    uploadTokenRequired: shared.settings.uploadToken !== undefined,
    origin: originOf(request),
  });
});
