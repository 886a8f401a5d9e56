import type { VerdictCode } from "./verdict/judgement";

export type Tone = "bad" | "warn" | "ok" | "neutral";

const TONES: Partial<Record<VerdictCode, Tone>> = {
  running: "ok",
  completed: "neutral",
  terminated: "neutral",
  "never-started": "neutral",
  unknown: "neutral",
  paused: "warn",
  interrupted: "warn",
};

export function toneOf(code: VerdictCode): Tone {
  return TONES[code] ?? "bad";
}
