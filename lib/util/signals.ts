// Linux's numbering on x86 and Arm.
const NAMES =
  "HUP INT QUIT ILL TRAP ABRT BUS FPE KILL USR1 SEGV USR2 PIPE ALRM TERM STKFLT CHLD CONT STOP TSTP TTIN TTOU URG XCPU XFSZ VTALRM PROF WINCH IO PWR SYS".split(
    " ",
  );

export function signalName(signal: number): string {
  const name = NAMES[signal - 1];
  return name ? `SIG${name}` : `signal ${signal}`;
}

/** `15`, `TERM` and `sigterm` all give `SIGTERM`. */
export function normalSignal(signal: string): string {
  if (/^\d+$/.test(signal)) return NAMES[Number(signal) - 1] ? signalName(Number(signal)) : signal;
  return `SIG${signal.toUpperCase().replace(/^SIG/, "")}`;
}
