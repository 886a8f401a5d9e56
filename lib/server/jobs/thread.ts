import { Piscina } from "piscina";
import { Refusal } from "@/lib/model/refusal";
import { errorCode } from "../store/connector";

const isOfTask = (error: Error): boolean =>
  error.name === "AbortError" || errorCode(error) === "ERR_WORKER_OUT_OF_MEMORY";

interface Running {
  pool: Piscina;
  waiting: Set<(refusal: Refusal) => void>;
}

/**
 * One worker thread. Piscina gives up on a script that does not load, as after a rebuild under a running server, and
 * leaves its tasks waiting for ever. Here they are refused at once, and the next one tries a new thread.
 */
export class Thread {
  private running: Running | undefined;
  /** Set by a thread that did not start, until one answers. */
  hasFailed = false;
  private isClosed = false;

  constructor(
    private readonly options: ConstructorParameters<typeof Piscina>[0],
    private readonly onFault: (error: Error) => void,
  ) {
    this.running = this.start();
  }

  run(task: unknown, options?: Parameters<Piscina["run"]>[1]): Promise<unknown> {
    const running = (this.running ??= this.start());
    return new Promise((resolve, reject) => {
      running.waiting.add(reject);
      running.pool
        .run(task, options)
        .then(
          (reply) => {
            this.hasFailed = false;
            resolve(reply);
          },
          // A task answers with its own faults, so all else is the thread's.
          (error: Error) => (isOfTask(error) || this.isClosed ? reject(error) : this.fail(running, error)),
        )
        .finally(() => running.waiting.delete(reject));
    });
  }

  async close(): Promise<void> {
    this.isClosed = true;
    await this.running?.pool.destroy();
  }

  private start(): Running {
    const running: Running = { pool: new Piscina({ ...this.options, maxThreads: 1 }), waiting: new Set() };
    // Piscina reports here only what belongs to no task.
    running.pool.on("error", (error: Error) => this.fail(running, error));
    return running;
  }

  private fail(running: Running, error: Error): void {
    if (this.running !== running) return;
    [this.running, this.hasFailed] = [undefined, true];
    this.onFault(error);
    for (const reject of running.waiting)
      reject(
        new Refusal("unavailable", "The server cannot run a worker thread. Its log says why, and a restart may help."),
      );
    running.pool.destroy().catch(() => undefined);
  }
}
