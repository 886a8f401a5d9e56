export type Bytes = number | bigint;

export const MIB = 1024 * 1024;

const BYTE_UNITS = ["KiB", "MiB", "GiB", "TiB"];

/** Exact: a size that is no round number keeps its byte count, so two different sizes never read the same. */
export function formatBytes(bytes: Bytes): string {
  if (typeof bytes === "bigint" || bytes < 1024) return `${bytes} B`;
  const { amount, unit } = inLargestUnit(bytes);
  const rounded = Number(amount.toFixed(2));
  return rounded === amount ? `${amount} ${unit}` : `${rounded} ${unit} (${formatCount(bytes)} B)`;
}

export function formatRoughBytes(bytes: number): string {
  if (bytes < 1024) return `${bytes} B`;
  const { amount, unit } = inLargestUnit(bytes);
  return `${Number(amount.toFixed(1))} ${unit}`;
}

function inLargestUnit(bytes: number): { amount: number; unit: string } {
  const power = Math.min(Math.floor(Math.log2(bytes) / 10), BYTE_UNITS.length);
  return { amount: bytes / 1024 ** power, unit: BYTE_UNITS[power - 1] ?? "B" };
}

export function formatCount(count: number): string {
  return count < 1000 ? String(count) : String(count).replace(/\B(?=(\d{3})+$)/g, ",");
}

export function plural(count: number, one: string, many = `${one}s`): string {
  return `${formatCount(count)} ${count === 1 ? one : many}`;
}

/** The two largest units: `8m 25s`, `3d 4h`, `0.9s`, `40ms`. */
export function formatDuration(ms: number): string {
  if (ms === 0) return "0s";
  if (ms < 1) return "<1ms";
  if (ms < 999.5) return `${Math.round(ms)}ms`;
  if (ms < 9950) return `${Number((ms / 1000).toFixed(1))}s`;
  const seconds = Math.round(ms / 1000);
  const parts = [
    [Math.floor(seconds / 86400), "d"],
    [Math.floor(seconds / 3600) % 24, "h"],
    [Math.floor(seconds / 60) % 60, "m"],
    [seconds % 60, "s"],
  ] as const;
  const first = parts.findIndex(([amount]) => amount > 0);
  return parts
    .slice(first, first + 2)
    .filter(([amount]) => amount > 0)
    .map(([amount, unit]) => amount + unit)
    .join(" ");
}

/** "a", "a and b", "a, b and c"; past `most`, "a, b and 3 more". */
export function listOf(items: readonly string[], most = 6): string {
  const shown = items.length > most ? [...items.slice(0, most - 1), `${items.length - most + 1} more`] : items;
  return shown.length < 2 ? shown.join("") : `${shown.slice(0, -1).join(", ")} and ${shown.at(-1)}`;
}

/** Clips two texts so that the first place where they differ is in view. */
export function clipApart(texts: [string, string], length: number): [string, string] {
  let same = 0;
  while (same < texts[0].length && texts[0][same] === texts[1][same]) same++;
  const start = same < length - 10 ? 0 : same - Math.floor(length / 3);
  const clipped = (text: string): string => clip(start > 0 ? `…${text.slice(start)}` : text, length);
  return [clipped(texts[0]), clipped(texts[1])];
}

export function clip(text: string, length: number): string {
  return text.length <= length ? text : `${text.slice(0, length - 1)}…`;
}
