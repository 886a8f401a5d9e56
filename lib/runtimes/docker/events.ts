import type { ContainerEvent } from "@/lib/model/container";
import { Refusal } from "@/lib/model/refusal";
import { groupBy } from "@/lib/util/group";
import { isObject, valueAt, type Json, type JsonObject } from "@/lib/util/json";
import { plural } from "@/lib/util/text";
import { instantOfNanoseconds, parseInstant } from "@/lib/util/time";
import { addEvents } from "../common/attachments";
import type { Companion, ParsedInput } from "../runtime";
import { INSPECT_ALL } from "./near-misses";

const TIMELINE_ACTIONS = /^(create|start|kill|die|oom|stop|restart|pause|unpause|destroy|health_status)\b/;
const PODMAN_ACTIONS = new Map([
  ["died", "die"],
  ["remove", "destroy"],
]);
export const EVENT_LINE = /^(\S{20,40}) container ([a-z_]+(?:: \w+)?) ([0-9a-f]{64}) \((.*)\)$/gm;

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
function subjectOf(event: JsonObject): string | undefined {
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

export function joinEvents(input: ParsedInput, companions: Companion[]): void {
  if (companions.length === 0) return;
  const bySubject = groupBy(
    companions.map(({ document }) => document),
    subjectOf,
  );
  let isMatched = false;
  for (const { source } of input.candidates) {
    const id = source.documents[0]?.Id ?? source.documents[0]?.ID;
    const own = typeof id === "string" ? bySubject.get(id) : undefined;
    if (own) addEvents(source, own, (event) => engineEvent(event, "").time);
    isMatched ||= own !== undefined;
  }
  for (const { origin } of companions)
    input.account(origin, isMatched ? undefined : "None of its events is about a container here.");
  if (!isMatched)
    input.note(
      "events-unmatched",
      `None of the ${plural(companions.length, "event")} is about a container in this dump.`,
    );
  const message = `These are \`docker events\`, which have no configuration. Drop them together with the output of ${INSPECT_ALL}.`;
  input.offerRefusal(new Refusal("not-a-container", message, "needs-containers"));
}

export function engineEvent(event: JsonObject, at: string): ContainerEvent {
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
