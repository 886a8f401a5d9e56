import { Refusal } from "@/lib/model/refusal";
import { answer } from "@/lib/server/http/responses";
import { route } from "@/lib/server/http/route";
import { services } from "@/lib/server/services";

export const GET = route("metrics", "read", async () => {
  const { metrics } = services();
  if (!metrics) throw new Refusal("not-found", "Metrics are off. INSPECTDECK_METRICS=true turns them on.");
  return answer(await metrics.text(), "text/plain; version=0.0.4; charset=utf-8");
});
