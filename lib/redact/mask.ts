import { readSource } from "@/lib/formats/registry";
import type { Container } from "@/lib/model/container";
import { unique } from "@/lib/model/group";
import { redact } from "./redact";

/**
 * The same containers, read again from sources that were redacted together. Whatever is made from them is masked by
 * construction, and a secret that differs between two of them still shows as a change.
 */
export async function mask(containers: Container[], scope?: string): Promise<Container[]> {
  const originals = unique(containers.map(({ source }) => source));
  const { sources } = await redact(originals, { scope });
  const changed = new Map(
    sources.flatMap((source, i) => (source === originals[i] ? [] : [[originals[i], readSource(source)] as const])),
  );
  return containers.map((container) => changed.get(container.source)?.[container.part] ?? container);
}
