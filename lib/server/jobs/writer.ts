import { Piscina } from "piscina";
import type { ServerSettings } from "../settings";
import { resultOf, type Reply } from "./reply";
import type { Writes } from "./write-worker";

/**
 * Writes to the store from a thread of its own, because SQLite blocks the thread that waits for the disk. Writes do not
 * queue for the thread, so each gives up in its own time when the database stands still.
 */
export class Writer {
  private readonly thread: Piscina;

  constructor(script: string, settings: ServerSettings) {
    this.thread = new Piscina({
      filename: script,
      workerData: settings,
      minThreads: 1,
      maxThreads: 1,
      concurrentTasksPerWorker: Infinity,
      // An idle thread would otherwise sleep, and not notice a connection that the database has closed.
      atomics: "disabled",
    }).on("error", () => undefined);
  }

  async run<Name extends keyof Writes>(
    name: Name,
    ...args: Parameters<Writes[Name]>
  ): Promise<Awaited<ReturnType<Writes[Name]>>> {
    return resultOf((await this.thread.run({ name, args })) as Reply<Awaited<ReturnType<Writes[Name]>>>);
  }

  async close(): Promise<void> {
    await this.run("close");
    await this.thread.destroy();
  }
}
