/** An RFC 3339 time in UTC, with as many fractional digits as the dump had. */
export type Instant = string;

const TIME = /^(\d{4}-\d\d-\d\d)[T ](\d\d:\d\d:\d\d)(\.\d+)? ?(Z|[+-]\d\d(?::?\d\d)?)(?: [A-Z+\-\d]{2,5})?$/i;
/** What Go writes in UTC, which is nearly every time there is. */
const PLAIN_UTC = /^2\d{3}-(?:0[1-9]|1[0-2])-(?:0[1-9]|[12]\d|3[01])T(?:[01]\d|2[0-3]):[0-5]\d:[0-5]\d(?:\.\d+)?Z$/;

/** The instant in UTC; null for a runtime's "unset" (year 1, the epoch, empty); undefined for what is no time. */
export function parseInstant(text: string): Instant | null | undefined {
  if (text === "" || text.startsWith("0001-01-01")) return null;
  if (PLAIN_UTC.test(text)) return text;
  const match = TIME.exec(text);
  if (!match) return undefined;
  const [, date, clock, fraction = "", zone = ""] = match;
  const offset = /z/i.test(zone) ? "Z" : `${zone.slice(0, 3)}:${zone.length > 3 ? zone.slice(-2) : "00"}`;
  const ms = Date.parse(`${date}T${clock}${offset}`);
  if (Number.isNaN(ms)) return undefined;
  if (ms <= 0) return null;
  return offset === "Z" ? `${date}T${clock}${fraction}Z` : `${new Date(ms).toISOString().slice(0, 19)}${fraction}Z`;
}

export function instantOfNanoseconds(nanoseconds: bigint): Instant | null {
  const date = new Date(Number(nanoseconds / 1_000_000n));
  if (!(date.getTime() > 0 && date.getUTCFullYear() < 10_000)) return null;
  return `${date.toISOString().slice(0, 19)}.${String(nanoseconds % 1_000_000_000n).padStart(9, "0")}Z`;
}

/** Milliseconds from one instant to a later one, or null if either is missing or they are out of order. */
export function elapsed(from: Instant | null, to: Instant | null): number | null {
  if (from === null || to === null) return null;
  const ms = Date.parse(to) - Date.parse(from);
  return ms >= 0 ? ms : null;
}

export function formatUtc(instant: Instant): string {
  return `${instant.slice(0, 10)} ${instant.slice(11, 19)} UTC`;
}
