import { Refusal } from "@/lib/model/refusal";
import type { Source } from "@/lib/model/source";
import { RUNTIMES } from "@/lib/runtimes/registry";

/** Raise it when sources are written differently, and give the runtime whose documents changed an entry in `upgrades`. */
export const ENVELOPE_VERSION = 2;

export function checkVersion(version: number): void {
  if (!Number.isInteger(version) || version < 1 || version > ENVELOPE_VERSION)
    throw new Refusal("invalid", "This snapshot was written by a newer Inspectdeck. Upgrade to open it.");
}

/** Whatever was stored comes through here: a file, a row in the database, an entry in the browser's library. */
export function upgradeSource(source: Source, version: number): Source {
  checkVersion(version);
  let { documents } = source;
  for (let from = version; from < ENVELOPE_VERSION; from++)
    for (const upgrade of RUNTIMES.flatMap(({ upgrades }) => upgrades?.[from] ?? []))
      documents = documents.map(upgrade);
  return { ...source, documents };
}
