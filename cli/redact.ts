import { prepareOne, type ShareOptions } from "@/lib/redact/share";
import { ENVELOPE_VERSION } from "@/lib/snapshot/upgrades";
import { readInput } from "./input";
import { warnOfCopies } from "./secrets";
import { printJson } from "./terminal";

export async function run(files: string[], options: ShareOptions): Promise<void> {
  const { sources, notices, removals } = await prepareOne(await readInput(files), options);
  if (!options.removeCopies) warnOfCopies(removals);
  // A plain list, as the runtime printed it, unless that would lose the mark of where the text was cut.
  const isCut = sources.some(({ cutAt }) => cutAt !== undefined);
  printJson(
    isCut ? { inspectdeck: ENVELOPE_VERSION, notices, sources } : sources.flatMap(({ documents }) => documents),
  );
}
