import { subscribe } from "node:diagnostics_channel";
import type { IncomingMessage } from "node:http";
import { join } from "node:path";
import { pino } from "pino";
import { RateLimiterMemory } from "rate-limiter-flexible";
import { Handoffs } from "./handoffs";
import { JobPool } from "./jobs/pool";
import { Writer } from "./jobs/writer";
import { describeFault } from "./log";
import { refreshStale } from "./refresh";
import { PEER_HEADER, provideServices, type Services } from "./services";
import type { ServerSettings } from "./settings";
import { NewerStoreError } from "./store/migrations";
import { openStore } from "./store/store";

const UPKEEP_INTERVAL_MS = 60_000;

/** Prepares the store and everything else that the routes need. Answers with a function that stops it all. */
export async function startServices(settings: ServerSettings, scriptFolder: string): Promise<() => Promise<void>> {
  const store = openStore(settings);
  try {
    await store.database.prepare();
  } catch (error) {
    const { message, code } = error as Error & { code?: string };
    const setting = settings.databaseUrl ? "DATABASE_URL" : `INSPECTDECK_DATA_DIR (${settings.dataDir})`;
    throw new Error(error instanceof NewerStoreError ? message : `${setting} cannot be used: ${message || code}`, {
      cause: error,
    });
  }

  const log = pino({ level: settings.logLevel, base: undefined }, process.stdout);
  const onFault = (error: Error): void => log.error({ fault: describeFault(error) }, "a worker thread failed");
  const started: Services = {
    settings,
    store,
    jobs: new JobPool(join(scriptFolder, "job-worker.js"), settings, onFault),
    writer: new Writer(join(scriptFolder, "write-worker.js"), settings, onFault),
    log,
    limiter:
      settings.uploadsPerMinute > 0
        ? new RateLimiterMemory({ points: settings.uploadsPerMinute, duration: 60 })
        : undefined,
    metrics: settings.hasMetrics ? (await import("./metrics")).createMetrics(store, settings) : undefined,
    handoffs: new Handoffs(),
    bufferedBytes: 0,
    mayBeUnwritable: false,
  };
  provideServices(started);
  subscribe("http.server.request.start", (message) => {
    const { request } = message as { request: IncomingMessage };
    request.headers[PEER_HEADER] = request.socket.remoteAddress ?? "";
  });

  let upkeep = keepUp(started);
  const timer = setInterval(() => void (upkeep = upkeep.then(() => keepUp(started))), UPKEEP_INTERVAL_MS).unref();
  return async () => {
    clearInterval(timer);
    await Promise.all([started.jobs.close(), started.writer.close()]);
    await store.database.close();
  };
}

async function keepUp(services: Services): Promise<void> {
  const { writer, log } = services;
  try {
    const erased = await writer.run("eraseExpired");
    if (erased > 0) log.info({ erased }, "expired links erased");
    const deadline = performance.now() + UPKEEP_INTERVAL_MS / 2;
    while ((await refreshStale(services)) && performance.now() < deadline);
  } catch (error) {
    log.warn({ fault: describeFault(error) }, "upkeep failed");
  }
}
