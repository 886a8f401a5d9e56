export type Tone = "bad" | "warn" | "ok" | "neutral";

export const CRASH_LOOP_RESTARTS = 5;

/** Every verdict. `bad` is for what is broken; for a run that has ended it agrees with `hasFailed`. */
export const VERDICTS = {
  running: { tone: "ok", meaning: "It is up. Health, readiness and restarts are given where they are recorded." },
  unhealthy: { tone: "bad", meaning: "It is up and its health check fails." },
  paused: { tone: "warn", meaning: "Its processes are frozen." },
  "never-started": { tone: "neutral", meaning: "It was created, or is waiting, and no error is recorded." },
  "start-failed": {
    tone: "bad",
    meaning: "The engine or the kubelet could not start it, or the kubelet rejected its Pod.",
  },
  "command-failed": { tone: "bad", meaning: "It started, and ended with 126 or 127." },
  completed: { tone: "neutral", meaning: "It ended with 0." },
  "app-error": { tone: "bad", meaning: "It ended with a code of the program's own." },
  "oom-killed": {
    tone: "bad",
    meaning:
      "An out-of-memory kill is recorded. 137 alone is never taken for one, nor is an OOM event more than a minute before the end.",
  },
  killed: {
    tone: "bad",
    meaning:
      "SIGKILL, with no record of an out-of-memory kill. A signal in the events counts only within ten minutes of the end, or the stop timeout if that is longer.",
  },
  terminated: { tone: "neutral", meaning: "SIGTERM, SIGINT or SIGHUP." },
  crashed: { tone: "bad", meaning: "SIGSEGV, SIGABRT, SIGILL, SIGBUS, SIGFPE, or a Windows exception." },
  "crash-loop": {
    tone: "bad",
    meaning: `The engine or the kubelet is backing off, or a failed run has ${CRASH_LOOP_RESTARTS} or more restarts behind it. The summary says how the last run ended. A deliberate stop, or a Pod that has ended, is no loop.`,
  },
  dead: { tone: "bad", meaning: "Its removal failed." },
  evicted: { tone: "bad", meaning: "The kubelet removed its Pod." },
  interrupted: {
    tone: "warn",
    meaning: "The engine or the host went away under it. Where 255 is the only sign, the verdict says “probably”.",
  },
  unknown: { tone: "neutral", meaning: "No state is recorded." },
} satisfies Record<string, { tone: Tone; meaning: string }>;

export type VerdictCode = keyof typeof VERDICTS;
export const VERDICT_CODES = Object.keys(VERDICTS) as VerdictCode[];

export const toneOf = (code: VerdictCode, ready?: boolean | null): Tone =>
  code === "running" && ready === false ? "warn" : VERDICTS[code].tone;

const TONE_ORDER: Tone[] = ["bad", "warn", "ok", "neutral"];

/** Lower for what needs attention sooner. */
export const rankOf = (tone: Tone): number => TONE_ORDER.indexOf(tone);
export const isBroken = (code: VerdictCode): boolean => toneOf(code) === "bad";

export const needsAttention = (tone: Tone): boolean => tone === "bad" || tone === "warn";
