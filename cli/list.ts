import { fullName, hasEnded } from "@/lib/model/container";
import { statusOf } from "@/lib/signals/status";
import { toneOf } from "@/lib/signals/verdicts";
import { visible } from "@/lib/util/visible";
import { readInput } from "./input";
import { aligned } from "./layout";
import { colours, print, printJson, TONE_COLOURS } from "./terminal";

export async function run(
  files: string[],
  { json, showSecrets }: { json?: boolean; showSecrets?: boolean },
): Promise<void> {
  const snapshot = await readInput(files, { lazy: !json });
  const { containers } = snapshot;
  if (json) {
    const [{ analysisJson }, { maskedUnless }] = await Promise.all([import("@/lib/api/shapes"), import("./secrets")]);
    return printJson(analysisJson(...(await maskedUnless(showSecrets, snapshot))));
  }
  const outcomes = containers.map(statusOf);
  const rows = containers.map((container, i) => {
    const { state } = container;
    const exit = state.exitCode !== null && (hasEnded(state) || state.exitCode !== 0) ? String(state.exitCode) : "-";
    return [
      visible(fullName(container)),
      state.status ?? "-",
      exit,
      outcomes[i]?.code ?? "",
      outcomes[i]?.headline ?? "",
    ];
  });
  // A pipe gets no heading, so that it has exactly one line for each container.
  const heading = process.stdout.isTTY ? [["NAME", "STATUS", "EXIT", "VERDICT", ""]] : [];
  const lines = aligned([...heading, ...rows]).map((cells, i) => {
    const outcome = outcomes[i - heading.length];
    if (!outcome) return colours.bold(cells.join("  ").trimEnd());
    return [...cells.slice(0, 3), TONE_COLOURS[toneOf(outcome.code)](cells[3] ?? ""), colours.dim(cells[4])].join("  ");
  });
  print(lines);
}
