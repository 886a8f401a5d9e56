import type { Container } from "@/lib/model/container";
import type { Source } from "@/lib/model/source";
import { readSource } from "@/lib/snapshot/sources";
import { unique } from "@/lib/util/group";
import { SecretFinder } from "./find";
import { Redactor } from "./redactor";

export type Mask = (container: Container) => Container;

/**
 * Masks any container of these sources by what all of them give away. A masked container is read again from its redacted
 * source, so whatever is made from it is masked by construction, and a secret that differs still shows as a change.
 */
export async function maskOver(sources: Source[], scope?: string): Promise<Mask> {
  const finder = await SecretFinder.load();
  const redactor = new Redactor(finder, finder.find(sources), { scope });
  const masked = new Map<Source, Container[]>();
  return (container) => {
    const { source, part } = container;
    if (!masked.has(source)) {
      const redacted = redactor.source(source);
      masked.set(source, redacted === source ? [] : readSource(redacted).containers);
    }
    return masked.get(source)?.[part] ?? container;
  };
}

/** All the containers of one or more snapshots, masked together. */
export async function mask(containers: Container[], scope?: string): Promise<Container[]> {
  return containers.map(await maskOver(unique(containers.map(({ source }) => source)), scope));
}
