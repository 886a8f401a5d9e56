import type { ReactElement } from "react";
import { usePreference } from "@/components/hooks/use-preference";
import type { Instant } from "@/lib/util/time";
import { formatDuration } from "@/lib/util/units";
import { Segmented } from "./controls";

export type Zone = "utc" | "local";

export function useZone(): Zone {
  return usePreference("time-zone")[0] === "local" ? "local" : "utc";
}

/** `2026-04-08 08:25:24.996`, in the zone. */
export function clockOf(ms: number, zone: Zone): string {
  const offset = zone === "local" ? new Date(ms).getTimezoneOffset() * 60_000 : 0;
  return new Date(ms - offset).toISOString().slice(0, 23).replace("T", " ");
}

function zoneName(ms: number, zone: Zone): string {
  const minutes = zone === "local" ? -new Date(ms).getTimezoneOffset() : 0;
  const pad = (number: number): string => String(Math.floor(number)).padStart(2, "0");
  return minutes === 0
    ? "UTC"
    : `${minutes < 0 ? "−" : "+"}${pad(Math.abs(minutes) / 60)}:${pad(Math.abs(minutes) % 60)}`;
}

/** `exact` shows every digit that the dump has. */
export function Time({
  value,
  precision = "second",
}: {
  value: Instant;
  precision?: "minute" | "second" | "exact";
}): ReactElement {
  const zone = useZone();
  const ms = Date.parse(value);
  return (
    <time dateTime={value} title={value} className="tabular-nums">
      {clockOf(ms, zone).slice(0, precision === "minute" ? 16 : 19)}
      <span className="text-muted">
        {precision === "exact" && value.slice(19, -1)} {zoneName(ms, zone)}
      </span>
    </time>
  );
}

export function ZoneSwitch(): ReactElement {
  const [, setZone] = usePreference("time-zone");
  return (
    <Segmented
      label="Time zone"
      value={useZone()}
      options={[
        ["utc", "UTC"],
        ["local", "Local"],
      ]}
      onChange={setZone}
    />
  );
}

export function Expiry({ at }: { at: Instant | null }): ReactElement {
  return (
    <span>
      {at ? (
        <>
          Expires <Time value={at} precision="minute" />
        </>
      ) : (
        "Never expires"
      )}
    </span>
  );
}

/** A time as its distance from the moment that the snapshot shows, never from the reader's clock. */
export function Before({ time, now }: { time: number; now: number }): ReactElement {
  const zone = useZone();
  const ms = Math.max(Math.round((now - time) / 1000) * 1000, 0);
  return (
    <time
      dateTime={new Date(time).toISOString()}
      title={`${clockOf(time, zone).slice(0, 19)} ${zoneName(time, zone)}`}
      className="whitespace-nowrap text-muted tabular-nums"
    >
      {formatDuration(ms)} before
    </time>
  );
}
