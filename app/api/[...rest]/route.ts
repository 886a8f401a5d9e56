import { Refusal } from "@/lib/model/refusal";
import { route } from "@/lib/server/http/route";

const unknown = route("unknown", "read", () =>
  Promise.reject(new Refusal("not-found", "There is no such route. /api/v1/openapi.json lists them.")),
);

export { unknown as DELETE, unknown as GET, unknown as PATCH, unknown as POST, unknown as PUT };
