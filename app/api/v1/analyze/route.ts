import { withUpload } from "@/lib/server/http/body";
import { JSON_TYPE, answer } from "@/lib/server/http/responses";
import { route } from "@/lib/server/http/route";
import { services } from "@/lib/server/services";

export const POST = route("analyze", async (request) =>
  answer(await withUpload(request, (upload) => services().jobs.run("analyze", { upload })), JSON_TYPE),
);
