import type * as z from "zod";
import { Refusal } from "@/lib/model/refusal";
import { describeFault } from "../log";
import { services } from "../services";
import { rateLimit, refuseCrossSite, requireUploadToken } from "./guards";
import { problem } from "./responses";

type Handler<Params> = (request: Request, params: Params) => Promise<Response>;

/** An upload counts against the rate limit and needs the upload token. A link's own tokens are checked by the store. */
const POLICIES = {
  read: { isSameSite: false, isUpload: false, writes: false },
  process: { isSameSite: true, isUpload: true, writes: false },
  create: { isSameSite: true, isUpload: true, writes: true },
  manage: { isSameSite: true, isUpload: false, writes: true },
};
type Access = keyof typeof POLICIES;

/** Wraps a handler with the guards, the answer to a refusal and a log line. `name` is logged in place of the URL, which holds a link's id. */
export function route<Params extends Record<string, unknown> = Record<never, never>>(
  name: string,
  access: Access,
  handle: Handler<Params>,
) {
  return async (request: Request, context: { params: Promise<Params> }): Promise<Response> => {
    const shared = services();
    const { method } = request;
    const policy = POLICIES[access];
    const start = performance.now();
    let details = {};
    let response: Response;
    try {
      if (policy.isSameSite) refuseCrossSite(request);
      const limited = policy.isUpload ? await rateLimit(request) : undefined;
      if (policy.isUpload && !limited) requireUploadToken(request);
      response = limited ?? (await handle(request, await context.params));
    } catch (error) {
      if (error instanceof Refusal) {
        if (error.code === "unavailable" && policy.writes) shared.mayBeUnwritable = true;
        details = { code: error.code, cause: error.cause };
        response = problem(error.code, error.message);
      } else {
        details = { fault: describeFault(error) };
        response = problem("internal", "The server failed. That is a bug in Inspectdeck, and its log says where.");
      }
    }
    const line = {
      method,
      route: name,
      status: response.status,
      ms: Math.round(performance.now() - start),
      ...details,
    };
    shared.metrics?.observe({ method, route: name, status: response.status }, performance.now() - start);
    if (response.status >= 500) shared.log.error(line, "request failed");
    else if (name !== "health" && name !== "metrics") shared.log.info(line, "request");
    return response;
  };
}

export function queryOf<Output>(request: Request, schema: z.ZodType<Output>): Output {
  const { data, error } = schema.safeParse(Object.fromEntries(new URL(request.url).searchParams));
  if (!error) return data;
  const faults = error.issues.map((issue) => {
    const expected =
      issue.code === "invalid_value"
        ? `must be one of ${issue.values.join(", ")}`
        : issue.code === "custom"
          ? issue.message
          : `is wrong: ${issue.message}`;
    return `The parameter "${String(issue.path[0])}" ${expected}.`;
  });
  throw new Refusal("bad-request", faults.join(" "));
}
