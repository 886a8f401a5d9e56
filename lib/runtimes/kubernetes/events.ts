import type { ContainerEvent } from "@/lib/model/container";
import { blankResource, referenceKey, type Reference } from "@/lib/model/resource";
import type { Ref, Source } from "@/lib/model/source";
import { groupBy } from "@/lib/util/group";
import { isObject, member, type Json, type JsonObject } from "@/lib/util/json";
import type { Instant } from "@/lib/util/time";
import { addEvents, attachedEvents } from "../common/attachments";
import { instantOf } from "../common/fields";
import type { Companion, ParsedInput, ResourceFormat } from "../runtime";
import { kindOf } from "./kinds";

const UNIT_MS: Record<string, number> = { s: 1e3, m: 60e3, h: 3600e3, d: 86400e3, y: 365 * 86400e3 };

/** `3m12s` is 192,000 ms. */
export function durationOf(age: string | undefined): number | undefined {
  const parts = [...(age ?? "").matchAll(/(\d{1,9})([smhdy])/g)];
  return parts.length > 0
    ? parts.reduce((ms, [, amount, unit = "s"]) => ms + Number(amount) * (UNIT_MS[unit] ?? 0), 0)
    : undefined;
}

const textOf = (value: Json | undefined): string => (typeof value === "string" ? value : "");
const firstTime = (...values: (Json | undefined)[]): Instant | null =>
  values.map((value) => instantOf(textOf(value))).find(Boolean) ?? null;

export const isEvent = (document: JsonObject): boolean =>
  kindOf(document) === "Event" && isObject(document.involvedObject ?? document.regarding);

/** In either API group. */
function fromObject(event: JsonObject, at: Ref): ContainerEvent {
  const { series, metadata } = event;
  const first = firstTime(
    event.firstTimestamp,
    event.deprecatedFirstTimestamp,
    event.eventTime,
    member(metadata, "creationTimestamp"),
  );
  return {
    action: textOf(event.reason) || "Event",
    time: firstTime(member(series, "lastObservedTime"), event.lastTimestamp, event.deprecatedLastTimestamp) ?? first,
    firstTime: first,
    count:
      [member(series, "count"), event.count, event.deprecatedCount].find(
        (count): count is number => typeof count === "number" && count > 0,
      ) ?? 1,
    container: /\{(.+)\}$/.exec(textOf(member(event.involvedObject ?? event.regarding, "fieldPath")))?.[1],
    message: textOf(event.message ?? event.note),
    warning: event.type === "Warning",
    at,
  };
}

/** A row of a description has ages and no clock: `3m12s (x5 over 20m)`. */
function fromRow(row: Json, at: Ref): ContainerEvent {
  const field = (name: string): string => textOf(member(row, name));
  const [, last, count = "1", first = last] = /^(\S*)(?: \(x(\d+) over (\S+)\))?/.exec(field("age")) ?? [];
  return {
    action: field("reason") || "Event",
    time: null,
    age: field("age") || "unknown",
    ageMs: durationOf(last),
    firstAgeMs: durationOf(first),
    count: Number(count),
    container: field("container") || undefined,
    message: field("message"),
    warning: field("type") === "Warning",
    at,
  };
}

/** Event objects where there are any, since they have exact times. */
export function eventsIn(source: Source): ContainerEvent[] {
  const objects = attachedEvents(source).map(({ event, at }) => fromObject(event, at));
  const beside = source.documents.findIndex(({ attachment }) => attachment === "event-rows");
  const at = beside === -1 ? "/0/described/events" : `/${beside}/events`;
  const rows = beside === -1 ? member(source.documents[0]?.described, "events") : source.documents[beside]?.events;
  return objects.length === 0 && Array.isArray(rows) ? rows.map((row, i) => fromRow(row, `${at}/${i}`)) : objects;
}

function referenceIn(part: Json | undefined, kind = textOf(member(part, "kind"))): Reference & { uid: string } {
  const field = (name: string): string => textOf(member(part, name));
  return {
    kind,
    namespace: kind === "Node" ? null : field("namespace") || null,
    name: field("name"),
    uid: field("uid"),
  };
}

const subjectOf = (event: JsonObject | undefined) => referenceIn(event?.involvedObject ?? event?.regarding);
export const identityOf = (document: JsonObject) => referenceIn(document.metadata, kindOf(document) ?? "");

/** Each event goes to its object's source. Those of an object that is gone, or was not captured, make a source of their own. */
export function joinEvents(input: ParsedInput, companions: Companion[]): void {
  if (companions.length === 0) return;
  const objects = groupBy(input.candidates, ({ source }) => referenceKey(identityOf(source.documents[0] ?? {})));
  const keyOf = ({ document, origin }: Companion): string =>
    `${origin.scope} ${referenceKey(subjectOf(document))} ${subjectOf(document).uid}`;
  for (const group of groupBy(companions, keyOf).values()) {
    const subject = subjectOf(group[0].document);
    // A Pod that was made again has its old name and a new uid. The kubelet gives a Node's name as its uid.
    const owners = objects.get(referenceKey(subject))?.filter(({ source, origin }) => {
      const { scope } = group[0].origin;
      if (scope !== undefined && (source.scope ?? origin.scope ?? scope) !== scope) return false;
      const { uid } = identityOf(source.documents[0] ?? {});
      return !uid || !subject.uid || uid === subject.uid || subject.kind === "Node";
    });
    const events = group.map(({ document }) => document);
    if (!owners?.length)
      input.add({ document: { eventsOf: { ...subject }, attachment: "events", events } }, group[0].origin, false);
    for (const { source } of owners ?? []) addEvents(source, events, (event) => fromObject(event, "").time);
    for (const { origin } of group) input.account(origin);
  }
}

export const strayEvents: ResourceFormat = {
  matches: (document) => isObject(document.eventsOf),
  read(source) {
    const subject = referenceIn(source.documents[0]?.eventsOf);
    return {
      kind: "Events",
      ...blankResource(source, subject.name),
      namespace: subject.namespace,
      subject,
      events: eventsIn(source),
      at: { name: "/0/eventsOf/name" },
    };
  },
};
