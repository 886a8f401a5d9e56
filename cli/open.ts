import { statSync } from "node:fs";
import { basename } from "node:path";
import { spawn } from "node:child_process";
import { gzipSync } from "node:zlib";
import { bearer, callJson } from "@/lib/api/client";
import { areSides, mayBeSides } from "@/lib/compare/sides";
import { writeEnvelope } from "@/lib/snapshot/envelope";
import { readInput } from "./input";
import { answersHealth, localUrl, serve, settingsWith } from "./serve";
import { complain, print } from "./terminal";

const OPENERS: Partial<Record<NodeJS.Platform, string>> = { darwin: "open", win32: "explorer" };

export async function run(files: string[], { port, browser }: { port?: string; browser: boolean }): Promise<void> {
  const settings = settingsWith({ port, host: "127.0.0.1" });
  const merged = await readInput(files);
  // Standard input can be read only once, and a pipe too.
  const isPair =
    files.length > 1 &&
    files.every((file) => file !== "-" && !statSync(file).isFIFO()) &&
    mayBeSides(merged, files.length);
  const dumps = isPair ? await Promise.all(files.map((file) => readInput([file]))).catch(() => []) : [];
  const sides = dumps.length > 0 && areSides(dumps, merged) ? dumps : [merged];
  const body = new FormData();
  for (const [i, side] of sides.entries())
    body.append("file", new Blob([gzipSync(writeEnvelope(side))]), basename(files[i] ?? "-"));
  if (!(await answersHealth(settings))) {
    await serve({ ...settings, publicUrl: undefined, logLevel: "warn" });
    complain("The dashboard is running. Press Ctrl-C to stop it.");
  }
  const base = localUrl(settings);
  const { url } = await callJson<{ url: string }>(base, "v1/handoffs", {
    method: "POST",
    headers: bearer(settings.uploadToken),
    body,
  });
  const address = `${base}/open#${encodeURIComponent(url.split("#")[1] ?? "")}`;
  print([address]);
  if (!browser) return;
  const opener = spawn(process.env.BROWSER || (OPENERS[process.platform] ?? "xdg-open"), [address], {
    stdio: "ignore",
    detached: true,
  });
  opener.on("error", () => complain("No browser could be started. Open that address in one.")).unref();
}
