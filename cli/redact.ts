import { ENVELOPE_VERSION } from "@/lib/formats/envelope";
import { readInput } from "./input";
import { redactForOthers, type RedactFlags } from "./secrets";
import { printJson } from "./terminal";

export async function run(files: string[], flags: RedactFlags): Promise<void> {
  const { sources, notices } = await redactForOthers(await readInput(files), flags);
  // A plain list, as the runtime printed it, unless that would lose the mark of where the text was cut.
  const isCut = sources.some(({ cutAt }) => cutAt !== undefined);
  printJson(
    isCut ? { inspectdeck: ENVELOPE_VERSION, notices, sources } : sources.flatMap(({ documents }) => documents),
  );
}
