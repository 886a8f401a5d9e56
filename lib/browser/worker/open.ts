import { defaultTitle } from "@/lib/analysis/gist";
import { call } from "@/lib/api/client";
import { decodeText } from "@/lib/files/decode";
import { LOG_TAIL_BYTES } from "@/lib/files/entry";
import type { InputFile } from "@/lib/files/unpack";
import { Refusal } from "@/lib/model/refusal";
import type { Snapshot } from "@/lib/model/snapshot";
import { workloadKey } from "@/lib/model/workload";
import { withLog } from "@/lib/runtimes/common/attachments";
import type { SampleName } from "@/lib/samples/samples";
import { envelopeOf, writeEnvelope } from "@/lib/snapshot/envelope";
import { readSnapshot, readText } from "@/lib/snapshot/read";
import { snapshotOf } from "@/lib/snapshot/sources";
import { listItems } from "../library";
import { summariesFor } from "./reader";
import { addLocal, containerFor, freshSnapshot, replaceLocal } from "./snapshots";

export type PickedFile = InputFile & { content: Blob };

const PROGRESS_INTERVAL_MS = 100;

/** Reads files into the library, and answers with the snapshots that they made. */
export async function open(files: PickedFile[], onProgress: (fraction: number) => void): Promise<string[]> {
  const total = 2 * files.reduce((sum, { content }) => sum + content.size, 1);
  let [done, reportedAt] = [0, performance.now()];
  const dump = await readSnapshot(files, {
    onProgress(work) {
      done += work;
      if (performance.now() - reportedAt < PROGRESS_INTERVAL_MS) return;
      reportedAt = performance.now();
      onProgress(Math.min(done / total, 0.99));
    },
  });
  const separate = await separateDumps(files, dump);
  if (!separate) return [await addLocal(dump)];
  const ids: string[] = [];
  const labels = labelsOf(files);
  for (const [i, own] of separate.entries()) {
    ids.push(await addLocal(own, { title: `${defaultTitle(summariesFor(own))} (${labels[i]})` }));
    // A history is ordered by the time of opening, so no two may share a millisecond.
    await new Promise((resolve) => setTimeout(resolve, 2));
  }
  return ids;
}

/** What tells the files apart: their paths, or else their order. */
function labelsOf(files: PickedFile[]): string[] {
  const paths = files.map(({ path }) => path);
  const areDistinct = new Set(paths).size === paths.length && !paths.includes("");
  return areDistinct ? paths : paths.map((_, i) => `file ${i + 1}`);
}

/** Files that hold the same containers, such as before.json and after.json, are snapshots of their own. */
async function separateDumps(files: PickedFile[], { containers }: Snapshot): Promise<Snapshot[] | undefined> {
  const names = new Set(
    containers.map(
      (container) => `${workloadKey(container)} ${container.workload?.replica} ${container.workload?.pod}`,
    ),
  );
  if (files.length < 2 || names.size === containers.length || files.some(({ inFolder }) => inFolder)) return undefined;
  const dumps = await Promise.all(files.map((file) => readSnapshot([file]))).catch(() => undefined);
  return dumps?.reduce((sum, own) => sum + own.containers.length, 0) === containers.length ? dumps : undefined;
}

export async function openSample(name: SampleName): Promise<string[]> {
  const { SAMPLES } = await import("@/lib/samples/samples");
  const items = await listItems().catch(() => []);
  const ids: string[] = [];
  for (const { title, capturedAt, entries } of SAMPLES[name]()) {
    const known = items.find((item) => item.kind === "local" && item.title === title);
    ids.push(known?.id ?? (await addLocal(await readText(JSON.stringify(entries)), { title, capturedAt })));
  }
  return ids;
}

export async function openHandoff(id: string): Promise<string[]> {
  return open(
    [{ path: "", content: await (await call("", `v1/handoffs/${encodeURIComponent(id)}`)).blob() }],
    () => undefined,
  );
}

/** Adds `docker events` to a local snapshot. */
export async function attachEvents(id: string, files: PickedFile[]): Promise<void> {
  const dump = await freshSnapshot(id);
  const joined = await readSnapshot([{ path: "", content: new Blob([writeEnvelope(dump)]) }, ...files]);
  const unmatched = joined.notices.find(({ code }) => code === "events-unmatched");
  if (unmatched) throw new Refusal("not-a-container", unmatched.message);
  await replaceLocal(id, joined);
}

/** Sets the log of a container in a local snapshot. An empty one removes it. */
export async function attachLog(id: string, key: string, log: Blob): Promise<void> {
  const [dump, { source, part }] = [await freshSnapshot(id), await containerFor(id, key)];
  const text = decodeText(new Uint8Array(await log.slice(-LOG_TAIL_BYTES).arrayBuffer()), () => undefined);
  await replaceLocal(
    id,
    snapshotOf({
      ...envelopeOf(dump),
      sources: dump.sources.map((own) => (own === source ? withLog(own, part, text) : own)),
    }),
  );
}
