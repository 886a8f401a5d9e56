import { Piscina } from "piscina";
import { Refusal } from "@/lib/model/refusal";
import { MIB } from "@/lib/util/units";
import type { ServerSettings } from "../settings";
import { errorCode } from "../store/connector";
import type { Jobs } from "./jobs";
import { resultOf, type Reply } from "./reply";
import type { Upload } from "./upload";

const LARGE_BYTES = 4 * MIB;
const USUAL_COMPRESSION = 8;
const MAX_WAITING = 500;
const TIME_LIMIT_MS = 180_000;
/** A job's clock runs while it waits, so it gets that much again for each of a few jobs ahead of it. */
const MAX_TURNS = 4;

/** Two threads. Large jobs take turns on one, which bounds memory and leaves the other free for small ones. */
export class JobPool {
  private readonly small: Piscina;
  private readonly large: Piscina;

  constructor(script: string, settings: ServerSettings) {
    const thread = (minThreads: number): Piscina =>
      new Piscina({
        filename: script,
        workerData: settings,
        minThreads,
        maxThreads: 1,
        idleTimeout: 1000,
        resourceLimits: { maxOldGenerationSizeMb: Math.max(768, (12 * settings.maxUploadBytes) / MIB) },
      }).on("error", () => undefined);
    // A thread that has read a large dump keeps its grown heap, so that one ends when it has nothing to do.
    [this.small, this.large] = [thread(1), thread(0)];
  }

  async run<Name extends keyof Jobs>(
    name: Name,
    input: Parameters<Jobs[Name]>[0],
  ): Promise<Awaited<ReturnType<Jobs[Name]>>> {
    const pool = unpackedBytes(input) > LARGE_BYTES ? this.large : this.small;
    if (pool.queueSize >= MAX_WAITING) throw new Refusal("unavailable", "The server is busy. Try again shortly.");
    const transferList = "upload" in input ? [input.upload.body.buffer] : [];
    const timeLimit = TIME_LIMIT_MS * Math.min(1 + pool.queueSize, MAX_TURNS);
    const reply: unknown = await pool
      .run({ name, input }, { transferList, signal: AbortSignal.timeout(timeLimit) })
      .catch(refuse);
    return resultOf(reply as Reply<Awaited<ReturnType<Jobs[Name]>>>);
  }

  async close(): Promise<void> {
    await Promise.all([this.small.destroy(), this.large.destroy()]);
  }
}

function refuse(error: Error): never {
  if (errorCode(error) === "ERR_WORKER_OUT_OF_MEMORY")
    throw new Refusal("too-large", "Reading this takes more memory than the server allows. Split the dump.");
  if (error.name !== "AbortError") throw error;
  throw new Refusal(
    "unavailable",
    "The server did not get through this in time. Try again when it is less busy, or split the dump.",
  );
}

/** An estimate. */
function unpackedBytes(input: { upload: Upload } | { row: { stored_bytes: number } }): number {
  if ("row" in input) return input.row.stored_bytes * USUAL_COMPRESSION;
  const { body } = input.upload;
  // gzip or zip, raw or as the first file of a multipart body.
  const head = Buffer.from(body.subarray(0, 8192));
  return body.length * (head.includes("\x1f\x8b", 0, "latin1") || head.includes("PK\x03\x04") ? USUAL_COMPRESSION : 1);
}
