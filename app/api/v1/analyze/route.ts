import { withUpload } from "@/lib/server/http/body";
import { answer, JSON_TYPE } from "@/lib/server/http/responses";
import { route } from "@/lib/server/http/route";
import { services } from "@/lib/server/services";

export const POST = route("analyze", "process", async (request) =>
  answer(await withUpload(request, (upload) => services().jobs.run("analyze", { upload })), JSON_TYPE),
);
