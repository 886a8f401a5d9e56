import { Refusal } from "@/lib/model/refusal";
import { withUpload } from "@/lib/server/http/body";
import { clientOf, originOf } from "@/lib/server/http/guards";
import { json } from "@/lib/server/http/responses";
import { route } from "@/lib/server/http/route";
import { services } from "@/lib/server/services";

export const POST = route("handoffs", "process", async (request) => {
  const { handoffs, settings } = services();
  if (clientOf(request)?.range() !== "loopback" || settings.publicUrl) {
    throw new Refusal(
      "forbidden",
      "`inspectdeck open` works only with a dashboard that runs for this machine alone. Use `inspectdeck share`, or another --port.",
    );
  }
  const id = await withUpload(request, (upload) => Promise.resolve(handoffs.hold(upload)));
  return json({ url: `${originOf(request)}/open#${id}` }, 201);
});
