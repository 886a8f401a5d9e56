import type { Container, ContainerEvent } from "@/lib/model/container";
import { instantOf } from "../../common/fields";
import type { PodHead } from "./schema";

const UNIT_MS: Record<string, number> = { s: 1e3, m: 60e3, h: 3600e3, d: 86400e3, y: 365 * 86400e3 };

/** `3m12s (x5 over 20m)` was last seen 192,000 ms ago. */
function ageInMs(age: string): number | null {
  const parts = [...(age.split(" ")[0] ?? "").matchAll(/(\d{1,9})([smhdy])/g)];
  return parts.length > 0
    ? parts.reduce((ms, [, amount, unit = "s"]) => ms + Number(amount) * (UNIT_MS[unit] ?? 0), 0)
    : null;
}

/**
 * The Events of `kubectl describe` have ages and no clock. Where one of them is known to match a recorded time
 * (Scheduled with the Pod's start, a lone Started with the container's), that fixes when the text was made.
 */
export function eventsOf(pod: PodHead, container: Container, names: string[]): ContainerEvent[] {
  const events = (pod.described?.events ?? []).map((event, i) => ({
    ...event,
    ageMs: ageInMs(event.age ?? ""),
    at: `/0/described/events/${i}`,
  }));
  const mentions = (message: string, name: string): boolean =>
    message.split(/[\s:=,]+/).some((word, i, words) => word === name && /^container$/i.test(words[i - 1] ?? ""));
  const own = events.filter(({ message, container: named }) => {
    const about = named ? [named] : names.filter((name) => mentions(message ?? "", name));
    return about.length === 0 || about.includes(container.name ?? "");
  });

  const anchors = own.flatMap(({ reason, age, ageMs }) => {
    const isOnlyStart = reason === "Started" && !age?.includes("(") && container.state.restartCount === 0;
    const time =
      reason === "Scheduled" ? instantOf(pod.status?.startTime) : isOnlyStart ? container.state.startedAt : null;
    return time && ageMs !== null ? [{ ageMs, describedAt: Date.parse(time) + ageMs }] : [];
  });
  const describedAt = anchors.toSorted((a, b) => a.ageMs - b.ageMs)[0]?.describedAt;

  return own.map(({ type, reason, age, ageMs, message, at }) => {
    const ms = describedAt === undefined || ageMs === null ? NaN : describedAt - ageMs;
    const time = ms > 0 && ms < 25e13 ? `${new Date(ms).toISOString().slice(0, 19)}Z` : null;
    return {
      action: reason ?? "Event",
      time,
      age: age ?? "unknown",
      message: message ?? "",
      warning: type === "Warning",
      at,
    };
  });
}
