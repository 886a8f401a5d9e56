import type { Container } from "@/lib/model/container";
import { mask } from "@/lib/redact/mask";

/** Output that is only read, and never compared as a dump, can keep one scope and so be the same on every run. */
export function maskedUnless(showSecrets: boolean | undefined, containers: Container[]): Promise<Container[]> {
  return showSecrets ? Promise.resolve(containers) : mask(containers, "here");
}
