import { route } from "@/lib/server/http/route";
import { share } from "@/lib/server/http/share";

export const POST = route("comparisons", "create", (request) => share(request, { names: ["before", "after"] }));
