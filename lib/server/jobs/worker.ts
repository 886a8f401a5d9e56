import { parentPort, workerData } from "node:worker_threads";
import { Refusal } from "@/lib/model/refusal";
import { describeFault } from "../log";
import type { ServerSettings } from "../settings";
import { openStore } from "../store/store";
import { createJobs, type Jobs } from "./jobs";
import type { Reply } from "./pool";

const settings = workerData as ServerSettings;
const store = openStore(settings);
const jobs = createJobs(settings, store);

async function answer(name: keyof Jobs, input: never): Promise<Reply> {
  try {
    return { result: await jobs[name](input) };
  } catch (error) {
    return error instanceof Refusal
      ? { refusal: { code: error.code, message: error.message, cause: error.cause } }
      : { fault: describeFault(error) };
  }
}

parentPort?.on("message", (message: { name: keyof Jobs; input: never } | "close") => {
  if (message === "close") return void store.database.close().then(() => parentPort?.close());
  void answer(message.name, message.input).then((reply) => {
    parentPort?.postMessage(
      reply,
      "result" in reply && reply.result instanceof Uint8Array ? [reply.result.buffer as ArrayBuffer] : [],
    );
  });
});
