import type { ServerSettings } from "../settings";
import { resultOf, type Reply } from "./reply";
import { Thread } from "./thread";
import type { Writes } from "./write-worker";

/**
 * Writes to the store from a thread of its own, because SQLite blocks the thread that waits for the disk. Writes do not
 * queue for the thread, so each gives up in its own time when the database stands still.
 */
export class Writer {
  private readonly thread: Thread;

  constructor(script: string, settings: ServerSettings, onFault: (error: Error) => void) {
    this.thread = new Thread(
      {
        filename: script,
        workerData: settings,
        minThreads: 1,
        concurrentTasksPerWorker: Infinity,
        // An idle thread would otherwise sleep, and not notice a connection that the database has closed.
        atomics: "disabled",
      },
      onFault,
    );
  }

  async run<Name extends keyof Writes>(
    name: Name,
    ...args: Parameters<Writes[Name]>
  ): Promise<Awaited<ReturnType<Writes[Name]>>> {
    return resultOf((await this.thread.run({ name, args })) as Reply<Awaited<ReturnType<Writes[Name]>>>);
  }

  async close(): Promise<void> {
    await this.run("close").finally(() => this.thread.close());
  }
}
