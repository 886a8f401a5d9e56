import { Refusal } from "@/lib/model/refusal";
import { answer } from "@/lib/server/http/responses";
import { route } from "@/lib/server/http/route";
import { services } from "@/lib/server/services";

export const GET = route<{ id: string }>("handoff", "read", (_, { id }) => {
  const upload = services().handoffs.take(id);
  if (!upload)
    throw new Refusal(
      "not-found",
      "This link from `inspectdeck open` works once, within five minutes. Look in the library, or run the command again.",
    );
  const type = /^multipart\/form-data; boundary=[\w-]+$/.test(upload.contentType)
    ? upload.contentType
    : "application/octet-stream";
  return Promise.resolve(answer(upload.body, type));
});
