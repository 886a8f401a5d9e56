import { subscribe } from "node:diagnostics_channel";
import type { Server } from "node:http";
import { createServer } from "node:net";
import { setTimeout as sleep } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import { readSettings, type ServerSettings } from "@/lib/server/settings";
import { startServices } from "@/lib/server/start";
import { print, UsageError } from "./terminal";

const DRAIN_MS = 10_000;
const START_ATTEMPTS = 600;

/** This file is bundled into dist/chunks. */
const inDist = (path: string): URL => new URL(`../${path}`, import.meta.url);

export async function run(flags: { port?: string; host?: string }): Promise<void> {
  const settings = settingsWith(flags);
  await serve(settings);
  print([`Inspectdeck is ready at ${localUrl(settings)}`]);
}

export function settingsWith({
  port = process.env.PORT,
  host = process.env.HOST,
}: {
  port?: string;
  host?: string;
}): ServerSettings {
  try {
    return readSettings({ ...process.env, PORT: port, HOST: host });
  } catch (error) {
    throw new UsageError((error as Error).message);
  }
}

export function localUrl({ host, port }: ServerSettings): string {
  const address = host === "0.0.0.0" || host === "::" ? "127.0.0.1" : host;
  return `http://${address.includes(":") ? `[${address}]` : address}:${port}`;
}

export async function answersHealth(settings: ServerSettings): Promise<boolean> {
  const response = await fetch(`${localUrl(settings)}/api/health`, { signal: AbortSignal.timeout(10_000) }).catch(
    () => undefined,
  );
  const body = (await response?.json().catch(() => undefined)) as { store?: string } | undefined;
  return response?.ok === true && body?.store !== undefined;
}

/** Resolves once the dashboard answers. It then runs until SIGINT or SIGTERM. */
export async function serve(settings: ServerSettings): Promise<void> {
  await checkAddress(settings);
  const stopServices = await startServices(settings, fileURLToPath(inDist(""))).catch((error: Error) => {
    throw new UsageError(error.message);
  });

  // Next makes the HTTP server and does not hand it out; the first request does.
  let server: Server | undefined;
  subscribe("http.server.request.start", (message) => (server ??= (message as { server: Server }).server));
  const stop = async (): Promise<void> => {
    setTimeout(() => process.exit(0), DRAIN_MS).unref();
    setInterval(() => server?.closeIdleConnections(), 50).unref();
    await new Promise((resolve) => (server ? server.close(resolve) : resolve(undefined)));
    await stopServices();
    process.exit(0);
  };
  let stopping: Promise<void> | undefined;
  for (const signal of ["SIGINT", "SIGTERM"]) process.on(signal, () => void (stopping ??= stop()));

  Object.assign(process.env, {
    PORT: String(settings.port),
    HOSTNAME: settings.host,
    NEXT_MANUAL_SIG_HANDLE: "true",
    NEXT_TELEMETRY_DISABLED: "1",
  });
  // Next prints its address before it can answer. Ours is printed once it can.
  const { log } = console;
  console.log = () => undefined;
  await import(inDist("web/server.js").href);
  for (let attempt = 1; !(await answersHealth(settings)); attempt++) {
    if (attempt === START_ATTEMPTS) {
      process.exitCode = 2;
      setImmediate(() => process.exit());
      throw new UsageError("The server did not become healthy. Its log, above, says why.");
    }
    await sleep(100);
  }
  console.log = log;
}

function checkAddress({ host, port }: ServerSettings): Promise<void> {
  return new Promise((resolve, reject) => {
    const probe = createServer().once("error", ({ code }: NodeJS.ErrnoException) => {
      const isPort = code === "EADDRINUSE" || code === "EACCES";
      reject(
        new UsageError(
          isPort
            ? `PORT ${port} is ${code === "EACCES" ? "not allowed for this user" : "already in use"}. Choose another.`
            : `HOST ${host} is not an address of this machine.`,
        ),
      );
    });
    probe.listen(port, host, () => probe.close(() => resolve()));
  });
}
