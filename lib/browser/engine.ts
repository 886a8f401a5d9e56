import { wrap, type Remote } from "comlink";
import { keyInAddress } from "./link-key";
import { isLoadError, NOT_LOADED } from "./load-error";
import { carryRefusals } from "./worker/errors";
import type { WorkerApi } from "./worker/main";

let running:
  | { worker: Worker; api: Remote<WorkerApi>; failure: Promise<never>; fail: (error: Error) => void; key?: string }
  | undefined;

function start(): NonNullable<typeof running> {
  carryRefusals();
  const worker = new Worker(new URL("./worker/main.ts", import.meta.url), { type: "module" });
  let fail: (error: Error) => void = () => undefined;
  const failure = new Promise<never>((_, reject) => (fail = reject));
  failure.catch(() => undefined);
  worker.addEventListener("error", () =>
    stopEngine(
      "The part of the page that reads dumps could not be loaded. Check that the server runs, then try again.",
    ),
  );
  return { worker, api: wrap<WorkerApi>(worker), failure, fail };
}

/** Starts the worker ahead of its first use. */
export function warmEngine(): void {
  running ??= start();
}

/** Calls a function in the worker that reads, analyses and redacts dumps. */
export function engine<Name extends keyof WorkerApi>(
  name: Name,
  ...args: Parameters<WorkerApi[Name]>
): ReturnType<WorkerApi[Name]> {
  running ??= start();
  const key = keyInAddress();
  // Messages arrive in order, so the worker has the key before it needs it.
  if (key && key !== running.key) void running.api.offerKey((running.key = key));
  const remote = running.api[name] as (...args: unknown[]) => Promise<unknown>;
  const answer = remote(...args).catch((error: Error) => {
    if (!isLoadError(error)) throw error;
    // A worker remembers a script that failed, so only a new one can try again.
    stopEngine(NOT_LOADED);
    throw new Error(NOT_LOADED);
  });
  return Promise.race([answer, running.failure]) as ReturnType<WorkerApi[Name]>;
}

/** Ends whatever the worker is doing, and fails the calls that wait for it. The next call starts a new one. */
export function stopEngine(why = "It was cancelled."): void {
  running?.worker.terminate();
  running?.fail(new Error(why));
  running = undefined;
}
