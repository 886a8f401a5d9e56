import type { Container, Log } from "@/lib/model/container";
import { plural } from "@/lib/util/text";
import { tellingLine } from "@/lib/signals/fatal-lines";
import { cause, fix, quoted, unknown, type Claim } from "./judgement";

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
  const log = logOfLastRun(container);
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
  const [text, lineAt] = [lines[line.index] ?? "", `${at}/${line.index}`];
  const said = cause(`${name.replace(/^./, (c) => c.toUpperCase())} says ${quoted(text)}.`, lineAt);
  if (!/exec format error/i.test(text)) return [said];
  return [
    said,
    cause("That file is built for another CPU architecture, or is a script with no #! line.", lineAt),
    fix("Build or pull the image for the platform that it runs on."),
  ];
}
