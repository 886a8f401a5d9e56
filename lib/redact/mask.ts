import { readSource } from "@/lib/formats/registry";
import type { Container, Dump } from "@/lib/model/container";
import { unique } from "@/lib/model/group";
import { redact, type RedactOptions, type Redaction } from "./redact";

export async function redactDump(dump: Dump, options?: RedactOptions): Promise<Dump & Omit<Redaction, "sources">> {
  const { sources, removals, text } = await redact(dump.sources, options);
  const changed = new Map(
    dump.sources.flatMap((source, i) =>
      sources[i] && sources[i] !== source ? [[source, readSource(sources[i])] as const] : [],
    ),
  );
  return {
    sources,
    containers: dump.containers.map((container) => changed.get(container.source)?.[container.part] ?? container),
    notices: dump.notices.map(({ code, message }) => ({ code, message: text(message) })),
    removals,
    text,
  };
}

/**
 * The same containers, read again from sources that were redacted together. Whatever is made from them is masked by
 * construction, and a secret that differs between two of them still shows as a change.
 */
export async function mask(containers: Container[], scope?: string): Promise<Container[]> {
  const sources = unique(containers.map(({ source }) => source));
  return (await redactDump({ sources, containers, notices: [] }, { scope })).containers;
}
