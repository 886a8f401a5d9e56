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
];
const TIMESTAMP = /^\d{4}-\d\d-\d\dT[\d:.]+Z (std(out|err) [FP] )?/;

/** The lines of a log that say a program is dying. */
export function fatalLines(lines: string[]): FatalLine[] {
  return lines.flatMap((line, index) => {
    const text = line.slice(0, 1000).replace(TIMESTAMP, "");
    const kind = MARKS.find(([, pattern]) => pattern.test(text))?.[0];
    return kind ? { index, kind } : [];
  });
}
