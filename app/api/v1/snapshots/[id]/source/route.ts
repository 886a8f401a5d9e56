import { answer, JSON_TYPE } from "@/lib/server/http/responses";
import { route } from "@/lib/server/http/route";
import { services } from "@/lib/server/services";

export const GET = route<{ id: string }>("snapshot source", "read", async (_, { id }) => {
  const { store, jobs } = services();
  const stored = await store.snapshots.stored(await store.snapshots.find(id));
  return answer(await jobs.run("source", stored), JSON_TYPE, 200, {
    "content-disposition": 'attachment; filename="snapshot.json"',
  });
});
