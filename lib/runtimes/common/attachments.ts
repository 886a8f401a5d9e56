import * as z from "zod";
import { LOG_LINES } from "@/lib/files/limits";
import type { Container } from "@/lib/model/container";
import type { Ref, Source } from "@/lib/model/source";
import { isObject, parseEmbedded, stringify, valueAt, type JsonObject } from "@/lib/util/json";
import type { Instant } from "@/lib/util/time";
import { clip } from "@/lib/util/units";
import "./fields"; // Configures zod before a schema is made.

// Events and logs ride along as further documents of a source, so that they are stored, redacted and cited like
// everything else.

const logSchema = z.object({ attachment: z.literal("log"), part: z.number(), lines: z.array(z.string()) });
const MAX_LINE = 4000;

export const isAttachment = (document: JsonObject): boolean => document.attachment === "events" || isLog(document);
export const isLog = (document: JsonObject): boolean => document.attachment === "log";

export function attachedEvents({ documents }: Source): { event: JsonObject; at: Ref }[] {
  const index = documents.findIndex(({ attachment }) => attachment === "events");
  const events = documents[index]?.events;
  return Array.isArray(events)
    ? events.flatMap((event, i) => (isObject(event) ? { event, at: `/${index}/events/${i}` } : []))
    : [];
}

/** Adds events to a source that is being put together, in order and without repeats. */
export function addEvents(source: Source, events: JsonObject[], timeOf: (event: JsonObject) => Instant | null): void {
  const all = [...attachedEvents(source).map(({ event }) => event), ...events];
  const inOrder = [...new Map(all.map((event) => [stringify(event), event])).values()]
    .map((event) => ({ event, ms: Date.parse(timeOf(event) ?? "") || 0 }))
    .sort((a, b) => a.ms - b.ms)
    .map(({ event }) => event);
  source.documents = [
    ...source.documents.filter(({ attachment }) => attachment !== "events"),
    { attachment: "events", events: inOrder },
  ];
}

/** Keeps the end of a log: Docker's json-file form, or plain text as `docker logs` and `kubectl logs` print it. */
export function withLog(source: Source, part: number, text: string): Source {
  const raw = text
    .trimEnd()
    .split("\n")
    .slice(-LOG_LINES - 1);
  const records = raw.flatMap((line) => {
    const log = line.startsWith('{"log":') ? valueAt(parseEmbedded(line), "log") : undefined;
    return typeof log === "string" ? [log.replace(/\r?\n$/, "")] : [];
  });
  const lines = (records.length > 0 && records.length >= raw.length - 2 ? records : raw)
    .slice(-LOG_LINES)
    .map((line) => clip(line, MAX_LINE));
  const others = source.documents.filter((document) => !(isLog(document) && document.part === part));
  return { ...source, documents: text.trim() === "" ? others : [...others, { attachment: "log", part, lines }] };
}

export function applyLogs(container: Container): void {
  container.source.documents.forEach((document, index) => {
    const log = isLog(document) ? logSchema.safeParse(document).data : undefined;
    if (log?.part === container.part) container.log = { lines: log.lines, at: `/${index}/lines` };
  });
}

export function withoutLogs(source: Source): Source {
  return source.documents.some(isLog)
    ? { ...source, documents: source.documents.filter((document) => !isLog(document)) }
    : source;
}
