import { Refusal } from "@/lib/model/refusal";
import { MIB } from "@/lib/util/units";
import type { ServerSettings } from "../settings";
import { errorCode } from "../store/connector";
import type { Jobs } from "./jobs";
import { resultOf, type Reply } from "./reply";
import { Thread } from "./thread";
import type { Upload } from "./upload";

const LARGE_BYTES = 4 * MIB;
const USUAL_COMPRESSION = 8;
const MAX_WAITING = 500;
const TIME_LIMIT_MS = 180_000;

/** A thread whose jobs wait here and not in Piscina's queue, so that a job's clock starts with the job. */
class Lane {
  private last: Promise<unknown> = Promise.resolve();
  private waiting = 0;
  private isClosed = false;

  constructor(
    readonly thread: Thread,
    private readonly timeLimitMs: number,
  ) {}

  run(job: unknown, transferList: ArrayBuffer[]): Promise<unknown> {
    if (this.waiting >= MAX_WAITING) throw new Refusal("unavailable", "The server is busy. Try again shortly.");
    this.waiting++;
    const reply = this.last.then(() => {
      this.waiting--;
      if (this.isClosed) throw new Refusal("unavailable", "The server is stopping. Try again shortly.");
      return this.thread.run(job, { transferList, signal: AbortSignal.timeout(this.timeLimitMs) }).catch(refuse);
    });
    // Without its value, or the last reply would stay in memory.
    this.last = Promise.allSettled([reply]).then(() => undefined);
    return reply;
  }

  close(): Promise<void> {
    this.isClosed = true;
    return this.thread.close();
  }
}

/** Two threads. Large jobs take turns on one, which bounds memory and leaves the other free for small ones. */
export class JobPool {
  private readonly small: Lane;
  private readonly large: Lane;

  constructor(script: string, settings: ServerSettings, onFault: (error: Error) => void, timeLimitMs = TIME_LIMIT_MS) {
    const thread = (minThreads: number): Thread =>
      new Thread(
        {
          filename: script,
          workerData: settings,
          minThreads,
          idleTimeout: 1000,
          resourceLimits: { maxOldGenerationSizeMb: Math.max(768, (12 * settings.maxUploadBytes) / MIB) },
        },
        onFault,
      );
    // A thread that has read a large dump keeps its grown heap, so that one ends when it has nothing to do.
    [this.small, this.large] = [new Lane(thread(1), timeLimitMs), new Lane(thread(0), timeLimitMs)];
  }

  async run<Name extends keyof Jobs>(
    name: Name,
    input: NonNullable<Parameters<Jobs[Name]>[0]>,
  ): Promise<Awaited<ReturnType<Jobs[Name]>>> {
    const lane = unpackedBytes(input) > LARGE_BYTES ? this.large : this.small;
    const reply = await lane.run({ name, input }, "upload" in input ? [input.upload.body.buffer] : []);
    return resultOf(reply as Reply<Awaited<ReturnType<Jobs[Name]>>>);
  }

  /** Throws if a thread could not start, and still cannot. */
  async check(): Promise<void> {
    for (const lane of [this.small, this.large]) if (lane.thread.hasFailed) await lane.run({ name: "ping" }, []);
  }

  async close(): Promise<void> {
    await Promise.all([this.small.close(), this.large.close()]);
  }
}

function refuse(error: Error): never {
  if (errorCode(error) === "ERR_WORKER_OUT_OF_MEMORY")
    throw new Refusal("too-large", "Reading this takes more memory than the server allows. Split the dump.");
  if (error.name !== "AbortError") throw error;
  throw new Refusal("unavailable", "Reading this takes longer than the server allows. Split the dump.");
}

/** An estimate. */
function unpackedBytes(input: { upload: Upload } | { row: { stored_bytes: number } }): number {
  if ("row" in input) return input.row.stored_bytes * USUAL_COMPRESSION;
  const { body } = input.upload;
  // gzip or zip, raw or as the first file of a multipart body.
  const head = Buffer.from(body.subarray(0, 8192));
  return body.length * (head.includes("\x1f\x8b", 0, "latin1") || head.includes("PK\x03\x04") ? USUAL_COMPRESSION : 1);
}
