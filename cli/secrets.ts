import type { Snapshot } from "@/lib/model/snapshot";
import { maskSnapshots } from "@/lib/redact/mask";
import type { Removal } from "@/lib/redact/redactor";
import { unique } from "@/lib/util/group";
import { listOf } from "@/lib/util/units";
import { complain } from "./terminal";

/** Output that is only read, and never compared as a dump, can keep one scope and so be the same on every run. */
export function maskedUnless<All extends Snapshot[]>(
  showSecrets: boolean | undefined,
  ...snapshots: All
): Promise<All> {
  return showSecrets ? Promise.resolve(snapshots) : maskSnapshots<All>(snapshots, "here");
}

export function warnOfCopies(removals: Removal[]): void {
  const places = unique(removals.flatMap(({ copies }) => copies.places));
  if (places.length > 0)
    complain(
      `A weak password also stands as an ordinary word, and stays, in ${listOf(places, 4)}. --remove-copies removes it there too.`,
    );
}
