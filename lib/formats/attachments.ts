import * as z from "zod";
import { LOG_LINES } from "@/lib/intake/limits";
import type { Container, ContainerEvent, Source } from "@/lib/model/container";
import { isObject, stringify, valueAt, type Json, type JsonObject } from "@/lib/model/json";
import { instantOfNanoseconds, parseInstant } from "@/lib/model/time";
import { clip } from "@/lib/model/units";
import { parseEmbedded } from "./common";
import "./fields"; // Configures zod before a schema is made.

// Events and logs ride along as further documents of the container's source, so that they are stored, redacted and
// cited like everything else.

const attachmentSchema = z.discriminatedUnion("attachment", [
  z.object({ attachment: z.literal("events"), events: z.array(z.custom<JsonObject>(isObject)) }),
  z.object({ attachment: z.literal("log"), part: z.number(), lines: z.array(z.string()) }),
]);

const TIMELINE_ACTIONS = /^(create|start|kill|die|oom|stop|restart|pause|unpause|destroy|health_status)\b/;
const PODMAN_ACTIONS = new Map([
  ["died", "die"],
  ["remove", "destroy"],
]);
const EVENT_LINE = /^(\S{20,40}) container ([a-z_]+(?:: \w+)?) ([0-9a-f]{64}) \((.*)\)$/gm;
const MAX_LINE = 4000;

export const isAttachment = (document: JsonObject): boolean =>
  document.attachment === "events" || document.attachment === "log";
export const isLog = (document: JsonObject): boolean => document.attachment === "log";

export function isEvent(document: JsonObject): boolean {
  const isPodmans =
    typeof document.Status === "string" && ("Time" in document || "time" in document) && "ID" in document;
  return typeof document.Type === "string" && (isObject(document.Actor) || isPodmans);
}

const textOf = (value: Json | undefined): string => (typeof value === "object" ? "" : String(value ?? ""));

function actionOf({ Action, Status, HealthStatus }: JsonObject): string {
  const action = textOf(Action ?? Status);
  return action === "health_status" && HealthStatus
    ? `${action}: ${textOf(HealthStatus)}`
    : (PODMAN_ACTIONS.get(action) ?? action);
}

/** The id of the container that an event is about, if it is one for the timeline. */
export function subjectOf(event: JsonObject): string | undefined {
  const id = valueAt(event, "Actor", "ID") ?? event.ID;
  return event.Type === "container" && TIMELINE_ACTIONS.test(actionOf(event)) && typeof id === "string"
    ? id
    : undefined;
}

/** The plain form of `docker events`, as the objects that `--format '{{json .}}'` would give. */
export function eventsInText(text: string): JsonObject[] {
  return [...text.matchAll(EVENT_LINE)].map(([, time = "", action = "", id = "", attributes = ""]) => {
    const wanted = [...attributes.matchAll(/(?:^|, )(name|signal|exitCode)=([^,]*)/g)].map(([, key, value]) => [
      key,
      value,
    ]);
    return {
      Type: "container",
      Action: action,
      Actor: { ID: id, Attributes: Object.fromEntries(wanted) as JsonObject },
      Time: time,
    };
  });
}

export function withEvents(source: Source, events: JsonObject[]): Source {
  const others = source.documents.filter((document) => document.attachment !== "events");
  const earlier = source.documents.flatMap((document) =>
    document.attachment === "events" && Array.isArray(document.events) ? document.events.filter(isObject) : [],
  );
  const all = [...new Map([...earlier, ...events].map((event) => [stringify(event), event])).values()];
  const inOrder = all
    .map((event) => ({ event, ms: Date.parse(eventOf(event, "").time ?? "") || 0 }))
    .sort((a, b) => a.ms - b.ms)
    .map(({ event }) => event);
  return { ...source, documents: [...others, { attachment: "events", events: inOrder }] };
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

export function applyAttachments(container: Container): void {
  container.source.documents.forEach((document, index) => {
    const attachment = index > 0 && isAttachment(document) ? attachmentSchema.safeParse(document).data : undefined;
    if (attachment?.attachment === "events") {
      container.events = attachment.events.map((event, i) => eventOf(event, `/${index}/events/${i}`));
    } else if (attachment?.part === container.part) {
      container.log = { lines: attachment.lines.slice(-LOG_LINES), at: `/${index}/lines` };
    }
  });
}

function eventOf(event: JsonObject, at: string): ContainerEvent {
  const integerOf = (value: Json | undefined): number | undefined =>
    /^-?\d+$/.test(textOf(value)) ? Number(value) : undefined;
  const action = actionOf(event);
  const exitCode =
    action === "die"
      ? integerOf(valueAt(event, "Actor", "Attributes", "exitCode") ?? event.ContainerExitCode)
      : undefined;
  const signal = integerOf(valueAt(event, "Actor", "Attributes", "signal"));
  const nanoseconds = [textOf(event.timeNano), `${textOf(event.time)}000000000`].find((digits) =>
    /^\d{10,20}$/.test(digits),
  );
  const time = nanoseconds ? instantOfNanoseconds(BigInt(nanoseconds)) : (parseInstant(textOf(event.Time)) ?? null);
  return {
    action,
    time,
    exitCode,
    signal,
    warning: action === "oom" || action.endsWith("unhealthy") || Boolean(exitCode),
    at,
  };
}

export function withoutLogs(source: Source): Source {
  return source.documents.some(isLog)
    ? { ...source, documents: source.documents.filter((document) => !isLog(document)) }
    : source;
}
