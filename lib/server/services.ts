import type { Logger } from "pino";
import type { RateLimiterMemory } from "rate-limiter-flexible";
import type { Handoffs } from "./handoffs";
import type { JobPool } from "./jobs/pool";
import type { Writer } from "./jobs/writer";
import type { Metrics } from "./metrics";
import type { ServerSettings } from "./settings";
import type { Store } from "./store/store";

/** What the routes and pages share for as long as the server runs. */
export interface Services {
  settings: ServerSettings;
  /** For reading. Writes go through `writer`. */
  store: Store;
  jobs: JobPool;
  writer: Writer;
  log: Logger;
  limiter: RateLimiterMemory | undefined;
  handoffs: Handoffs;
  metrics: Metrics | undefined;
  /** Bytes of uploads that are held in memory now. */
  bufferedBytes: number;
  /** Set by a write that failed, until a write works again. */
  mayBeUnwritable: boolean;
}

/** The socket's address, which Next's handlers cannot see. The server's entry sets it on every request. */
export const PEER_HEADER = "x-inspectdeck-peer";

// The entry and Next's routes are separate bundles, so a module's own variable would not reach from one to the other.
const holder = globalThis as { inspectdeck?: Services };

export function provideServices(provided: Services): void {
  holder.inspectdeck = provided;
}

export function services(): Services {
  if (!holder.inspectdeck) throw new Error("Start the server with `npm start`, `npm run dev` or `inspectdeck serve`.");
  return holder.inspectdeck;
}
