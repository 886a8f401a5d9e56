import { openApiDocument } from "@/lib/api/openapi";
import { json } from "@/lib/server/http/responses";
import { route } from "@/lib/server/http/route";

export const GET = route("openapi", "read", () => Promise.resolve(json(openApiDocument())));
