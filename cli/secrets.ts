import { withoutLogs } from "@/lib/formats/attachments";
import { dumpOf } from "@/lib/formats/registry";
import type { Container, Dump } from "@/lib/model/container";
import { mask, redactDump } from "@/lib/redact/mask";

/** Output that is only read, and never compared as a dump, can keep one scope and so be the same on every run. */
export function maskedUnless(showSecrets: boolean | undefined, containers: Container[]): Promise<Container[]> {
  return showSecrets ? Promise.resolve(containers) : mask(containers, "here");
}

export interface RedactFlags {
  hideEnv?: boolean;
  logs?: boolean;
}

export function redactForOthers(dump: Dump, { hideEnv, logs }: RedactFlags): ReturnType<typeof redactDump> {
  return redactDump(logs ? dump : dumpOf(dump.sources.map(withoutLogs), dump.notices), { hideEnv });
}
