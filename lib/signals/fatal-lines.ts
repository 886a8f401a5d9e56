import { withoutTimestamp } from "./timestamps";

export interface FatalLine {
  index: number;
  kind: "panic" | "traceback" | "fatal";
}

const MARKS: [FatalLine["kind"], RegExp][] = [
  ["panic", /^(panic: |fatal error: )|^thread '.{0,100}'.{0,20} panicked at/],
  [
    "traceback",
    /^Traceback \(most recent call last\)|^Exception in thread |^Unhandled exception|^Uncaught |^(\w+\.)*\w*(Error|Exception)( \[\w+\])?: /,
  ],
  [
    "fatal",
    /\b(FATAL|PANIC|CRITICAL|EMERG)\b|\[(emerg|crit|fatal)\]|level"?[=:] ?"?(fatal|panic)|^F\d{4} \d\d:|exec format error|: (command )?not found$|Segmentation fault|OutOfMemoryError/,
  ],
  // Structured logs, pino's numbered levels, and the consoles of .NET and Serilog.
  ["fatal", /"((log[._]?)?level(name)?|severity|@l)": ?"(fatal|panic|crit(ical)?|emerg(ency)?)"/i],
  ["fatal", /^\{"level":60,|^crit: |^.{0,40}[ []FTL\]/],
];

/** The lines of a log that say a program is dying. */
export function fatalLines(lines: string[]): FatalLine[] {
  return lines.flatMap((line, index) => {
    const text = withoutTimestamp(line.slice(0, 1000));
    const kind = MARKS.find(([, pattern]) => pattern.test(text))?.[0];
    return kind ? { index, kind } : [];
  });
}

/** The one line to quote. A panic says what went wrong on its first line, a traceback on its last. */
export function tellingLine(lines: string[]): FatalLine | undefined {
  const marked = fatalLines(lines);
  return marked.findLast(({ kind }) => kind === "panic") ?? marked.at(-1);
}
