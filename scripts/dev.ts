// The dashboard with hot reloading. The API's jobs are bundled once: restart after changing what they use.
import { writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { resolve } from "node:path";
import next from "next";
import { readSettings } from "@/lib/server/settings";
import { startServices } from "@/lib/server/start";
// @ts-expect-error The build scripts are plain JavaScript, because they run before anything is installed.
import { bundle, WORKERS } from "./bundle.js";

process.env.NEXT_TELEMETRY_DISABLED = "1";
const settings = readSettings(process.env);
const outdir = "node_modules/.cache/inspectdeck";
await bundle(WORKERS, outdir);
writeFileSync(resolve(outdir, "package.json"), '{"type":"module"}');
await startServices(settings, resolve(outdir));

const httpServer = createServer((request, response) => void app.getRequestHandler()(request, response));
const app = next({ dev: true, hostname: settings.host, port: settings.port, httpServer });
await app.prepare();
httpServer.listen(settings.port, settings.host, () => console.log(`http://${settings.host}:${settings.port}`));
