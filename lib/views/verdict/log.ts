import type { Container, Log } from "@/lib/model/container";
import { explainedLineOf } from "@/lib/signals/current";
import { tellingLine } from "@/lib/signals/logs";
import { plural, quoted, upperFirst } from "@/lib/util/text";
import { because, unknown, type Claim } from "./claims";

/** While the kubelet backs off, `kubectl logs` gives the same run with and without `--previous`. */
export function logOfLastRun({ state, log, previousLog }: Container): Log | null {
  return log ?? (state.status === "restarting" ? previousLog : null);
}

/** Whether the dump has the log that would be asked for. Of a container that is up again, that is the one before. */
export function hasWantedLog(container: Container): boolean {
  const { state, previousLog } = container;
  return (state.status === "running" && state.previous ? previousLog : logOfLastRun(container)) !== null;
}

export function logClaims(container: Container): Claim[] {
  const { state, previousLog } = container;
  const [log, line] = [logOfLastRun(container), explainedLineOf(container)];
  if (line) return [because(`Its log says ${quoted(line.text)}: ${line.means}.`, line.at)];
  return [
    ...(log ? claimsOf(log, "its log") : []),
    ...(previousLog && state.status === "running" ? claimsOf(previousLog, "the log of the run before") : []),
  ];
}

function claimsOf({ lines, at, isExcerpt }: Log, name: string): Claim[] {
  const line = tellingLine(lines);
  if (!line && isExcerpt) return [unknown(`Only some lines of ${name} were shared, and none of them is a fatal one.`)];
  if (!line)
    return [
      unknown(`No panic, traceback or fatal line stands in the last ${plural(lines.length, "line")} of ${name}.`),
    ];
  return [because(`${upperFirst(name)} says ${quoted(lines[line.index] ?? "")}.`, `${at}/${line.index}`)];
}
