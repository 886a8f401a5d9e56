import { withoutLogs } from "@/lib/formats/attachments";
import type { Envelope } from "@/lib/formats/envelope";
import { redact, type RedactOptions, type Redaction } from "./redact";

export interface SharedPart extends Envelope {
  /** The positions of the sources that go. All of them by default. */
  only?: number[];
}

export interface ShareOptions extends Omit<RedactOptions, "scope" | "context"> {
  logs?: boolean;
}

/**
 * What leaves the machine. The parts are redacted together, so that the sides of a comparison get the same
 * placeholders for the same secrets. Sources that stay behind are searched too: one may name a secret that another
 * holds bare.
 */
export async function prepareShare(
  parts: SharedPart[],
  { logs, ...options }: ShareOptions = {},
): Promise<Omit<Redaction, "sources"> & { envelopes: Envelope[] }> {
  const going = parts.map(({ sources, only }) => only?.flatMap((position) => sources[position] ?? []) ?? sources);
  const isGoing = new Set(going.flat());
  const context = parts.flatMap(({ sources }) => sources.filter((source) => !isGoing.has(source)));
  const { sources, removals, text } = await redact(logs ? going.flat() : going.flat().map(withoutLogs), {
    ...options,
    context,
  });
  const envelopes = parts.map(({ sources: all, notices }, i) => {
    const own = sources.splice(0, going[i]?.length);
    // A notice can name any container of the dump.
    const told = own.length === all.length ? notices : [];
    return { sources: own, notices: told.map(({ code, message }) => ({ code, message: text(message) })) };
  });
  return { envelopes, removals, text };
}
