import { Worker } from "node:worker_threads";
import { Refusal, type RefusalCode } from "@/lib/model/refusal";
import { MIB } from "@/lib/model/units";
import type { ServerSettings } from "../settings";
import type { Jobs } from "./jobs";
import type { Upload } from "./upload";

export type Reply =
  { result: unknown } | { refusal: { code: RefusalCode; message: string; cause: unknown } } | { fault: string };

const LARGE_BYTES = 4 * MIB;
const USUAL_COMPRESSION = 8;
const MAX_WAITING = 500;
const TIME_LIMIT_MS = 120_000;

/** gzip or zip, raw or as the first file of a multipart body. */
function looksCompressed(body: Uint8Array): boolean {
  const head = Buffer.from(body.subarray(0, 8192));
  return head.includes("\x1f\x8b", 0, "latin1") || head.includes("PK\x03\x04");
}

/** One worker thread and the jobs that wait for it. */
class Lane {
  private worker: Worker | undefined;
  private queue: Promise<unknown> = Promise.resolve();
  waiting = 0;

  constructor(
    private readonly script: string,
    private readonly settings: ServerSettings,
  ) {}

  run(name: keyof Jobs, input: unknown, transfer: ArrayBuffer[], isLarge: boolean): Promise<Reply> {
    this.waiting++;
    const reply = this.queue.then(() => this.send(name, input, transfer));
    // A thread that has read a large dump keeps its grown heap, so it is replaced.
    this.queue = reply
      .then(
        () => (isLarge ? this.close() : undefined),
        () => undefined,
      )
      .finally(() => this.waiting--);
    return reply;
  }

  async close(): Promise<void> {
    const { worker } = this;
    this.worker = undefined;
    if (!worker) return;
    worker.ref();
    const exited = new Promise((resolve) => worker.once("exit", resolve));
    worker.postMessage("close");
    await exited;
  }

  private start(): Worker {
    const maxOldGenerationSizeMb = Math.max(768, (12 * this.settings.maxUploadBytes) / MIB);
    const worker = new Worker(this.script, { workerData: this.settings, resourceLimits: { maxOldGenerationSizeMb } });
    const forget = (): void => void (this.worker === worker && (this.worker = undefined));
    worker.on("error", forget).on("exit", forget).unref();
    return worker;
  }

  private send(name: keyof Jobs, input: unknown, transfer: ArrayBuffer[]): Promise<Reply> {
    const worker = (this.worker ??= this.start());
    return new Promise((resolve) => {
      const settle = (reply: Reply): void => {
        clearTimeout(timer);
        worker.off("message", settle).off("error", fail);
        resolve(reply);
      };
      const giveUp = (what: string): void => {
        this.worker = undefined;
        void worker.terminate();
        settle({
          refusal: {
            code: "too-large",
            message: `Reading this takes more ${what} than the server allows. Split the dump.`,
            cause: what,
          },
        });
      };
      const fail = (error: Error & { code?: string }): void =>
        error.code === "ERR_WORKER_OUT_OF_MEMORY" ? giveUp("memory") : settle({ fault: error.code ?? error.name });
      const timer = setTimeout(giveUp, TIME_LIMIT_MS, "time");
      worker.on("message", settle).on("error", fail).postMessage({ name, input }, transfer);
    });
  }
}

/** Two threads. Large jobs take turns on one, which bounds memory and leaves the other free for small ones. */
export class JobPool {
  private readonly small: Lane;
  private readonly large: Lane;

  constructor(script: string, settings: ServerSettings) {
    this.small = new Lane(script, settings);
    this.large = new Lane(script, settings);
  }

  async run<Name extends keyof Jobs>(
    name: Name,
    input: Parameters<Jobs[Name]>[0],
    storedBytes = 0,
  ): Promise<Awaited<ReturnType<Jobs[Name]>>> {
    const body = (input as { upload?: Upload } | undefined)?.upload?.body;
    const isLarge =
      (body && !looksCompressed(body) ? body.length : (body?.length ?? storedBytes) * USUAL_COMPRESSION) > LARGE_BYTES;
    const lane = isLarge || (this.small.waiting > 0 && this.large.waiting === 0) ? this.large : this.small;
    if (lane.waiting >= MAX_WAITING) throw new Refusal("unavailable", "The server is busy. Try again shortly.");
    const reply = await lane.run(name, input, body ? [body.buffer] : [], isLarge);
    if ("result" in reply) return reply.result as Awaited<ReturnType<Jobs[Name]>>;
    if ("fault" in reply) throw Object.assign(new Error("A job failed."), { stack: reply.fault, name: "JobFault" });
    throw Object.assign(new Refusal(reply.refusal.code, reply.refusal.message), { cause: reply.refusal.cause });
  }

  async close(): Promise<void> {
    await Promise.all([this.small.close(), this.large.close()]);
  }
}
