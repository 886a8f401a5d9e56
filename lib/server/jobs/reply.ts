import { Refusal, type RefusalCode } from "@/lib/model/refusal";
import { describeFault } from "../log";

/** What crosses from a worker thread. An error would lose its code on the way, and its message may quote a dump. */
export type Reply<Result = unknown> =
  { result: Result } | { refusal: { code: RefusalCode; message: string; cause: unknown } } | { fault: string };

export async function replyOf(work: () => Promise<unknown>): Promise<Reply> {
  try {
    return { result: await work() };
  } catch (error) {
    return error instanceof Refusal
      ? { refusal: { code: error.code, message: error.message, cause: error.cause } }
      : { fault: describeFault(error) };
  }
}

export function resultOf<Result>(reply: Reply<Result>): Result {
  if ("result" in reply) return reply.result;
  if ("fault" in reply) throw Object.assign(new Error("A job failed."), { stack: reply.fault, name: "JobFault" });
  throw Object.assign(new Refusal(reply.refusal.code, reply.refusal.message), { cause: reply.refusal.cause });
}
