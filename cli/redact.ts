import { ENVELOPE_VERSION } from "@/lib/formats/envelope";
import { prepareShare, type ShareOptions } from "@/lib/redact/share";
import { readInput } from "./input";

import { printJson } from "./terminal";

export async function run(files: string[], options: ShareOptions): Promise<void> {
  const { sources = [], notices } = (await prepareShare([await readInput(files)], options)).envelopes[0] ?? {};
  // A plain list, as the runtime printed it, unless that would lose the mark of where the text was cut.
  const isCut = sources.some(({ cutAt }) => cutAt !== undefined);
  printJson(
    isCut ? { inspectdeck: ENVELOPE_VERSION, notices, sources } : sources.flatMap(({ documents }) => documents),
  );
}
