import { ENVELOPE_VERSION } from "@/lib/snapshot/upgrades";
import { readInput } from "./input";
import { redactedBy, type RedactionFlags } from "./redaction";
import { printJson } from "./terminal";

export async function run(files: string[], options: RedactionFlags): Promise<void> {
  const { sources, notices } = await redactedBy({ snapshot: await readInput(files) }, options);
  // A plain list, as the runtime printed it, unless that would lose the mark of where the text was cut.
  const isCut = sources.some(({ cutAt }) => cutAt !== undefined);
  printJson(
    isCut ? { inspectdeck: ENVELOPE_VERSION, notices, sources } : sources.flatMap(({ documents }) => documents),
  );
}
