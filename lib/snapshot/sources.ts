import type { Container } from "@/lib/model/container";
import type { Settings } from "@/lib/model/settings";
import type { Snapshot } from "@/lib/model/snapshot";
import type { Source } from "@/lib/model/source";
import { isUncut } from "@/lib/parse/cuts";
import { applyLogs } from "@/lib/runtimes/common/attachments";
import { formatOf, resourceFormatOf } from "@/lib/runtimes/registry";
import type { Reading, Warn } from "@/lib/runtimes/runtime";
import type { Envelope } from "./envelope";
import { refuseDocument } from "./refusals";

/** What one source holds. */
export function readSource(source: Source, warn: Warn = () => undefined): Reading {
  const [document = {}] = source.documents;
  const format = formatOf(document);
  const resource = format ? undefined : resourceFormatOf(document)?.read(source, warn);
  if (resource) return { containers: [], resources: [resource] };
  if (!format) throw refuseDocument(document);
  const reading = format.read(source, warn);
  for (const container of reading.containers) {
    if (source.cutAt !== undefined) dropCutLists(container);
    if (source.documents.length > 1) applyLogs(container);
  }
  return reading;
}

/** A setting cannot be marked as incomplete, so one that is a list and lost something is not recorded. */
function dropCutLists({ settings, at, source }: Container): void {
  for (const name of Object.keys(settings) as (keyof Settings)[]) {
    const ref = at[name];
    if (Array.isArray(settings[name]) && ref && !isUncut(source.cutAt, ref)) delete settings[name];
  }
}

/** The snapshot that sources make which were read before, or are read already. */
export function snapshotOf(
  { sources, files, notices }: Envelope,
  readings: Reading[] = sources.map((source) => readSource(source)),
): Snapshot {
  return {
    sources,
    files,
    notices,
    containers: readings.flatMap(({ containers }) => containers),
    resources: readings.flatMap(({ resources }) => resources ?? []),
  };
}
