import { json } from "@/lib/server/http/responses";
import { route } from "@/lib/server/http/route";
import { openApiDocument } from "@/lib/api/openapi";

export const GET = route("openapi", () => Promise.resolve(json(openApiDocument())));
