import type { Ref } from "@/lib/model/container";
import type { Step } from "./next-step";

export const VERDICT_CODES = [
  "running",
  "unhealthy",
  "paused",
  "never-started",
  "start-failed",
  "command-failed",
  "completed",
  "app-error",
  "oom-killed",
  "killed",
  "terminated",
  "crashed",
  "crash-loop",
  "dead",
  "evicted",
  "interrupted",
  "unknown",
] as const;
export type VerdictCode = (typeof VERDICT_CODES)[number];

export const CLAIM_KINDS = ["happened", "cause", "ruled-out", "unknown", "fix"] as const;

export const CLAIM_LABELS = { cause: "Why", "ruled-out": "Ruled out", unknown: "Not known", fix: "Usual fix" };

export interface Claim {
  kind: (typeof CLAIM_KINDS)[number];
  text: string;
  at: (Ref | undefined)[];
}

export interface Judgement {
  code: VerdictCode;
  /** A few words for a table or a chat preview. It quotes no text from the dump, so it needs no masking. */
  headline: string;
  /** The first says what happened. */
  claims: Claim[];
  next: Step | null;
}

const claimOf =
  (kind: Claim["kind"]) =>
  (text: string, ...at: Claim["at"]): Claim => ({ kind, text, at });

export const happened = claimOf("happened");
export const cause = claimOf("cause");
export const ruledOut = claimOf("ruled-out");
export const unknown = claimOf("unknown");
export const fix = claimOf("fix");

/** Text from the dump inside a sentence: on one line, and not too long to read. */
export function quoted(text: string, length = 300): string {
  const line = text.slice(0, 20_000).trim().replace(/\s+/g, " ");
  return `“${line.length <= length ? line : `${line.slice(0, length / 3)} … ${line.slice((-length * 2) / 3)}`}”`;
}
