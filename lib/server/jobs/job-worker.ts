import { move, transferableSymbol, valueSymbol, workerData } from "piscina";
import type { ServerSettings } from "../settings";
import { createJobs, type Jobs } from "./jobs";
import { replyOf } from "./reply";

const jobs = createJobs(workerData as ServerSettings);

export default async function run({ name, input }: { name: keyof Jobs; input: never }): Promise<unknown> {
  const reply = await replyOf(async () => jobs[name](input));
  if (!("result" in reply && reply.result instanceof Uint8Array)) return reply;
  return move({ [transferableSymbol]: [reply.result.buffer], [valueSymbol]: reply } as Parameters<typeof move>[0]);
}
