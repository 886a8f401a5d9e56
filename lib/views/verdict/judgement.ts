import type { Basis } from "@/lib/model/evidence";
import type { Step } from "@/lib/model/step";
import type { VerdictCode } from "@/lib/signals/verdicts";

export const CLAIM_KINDS = ["happened", "cause", "ruled-out", "unknown", "fix"] as const;

export const CLAIM_LABELS = { cause: "Why", "ruled-out": "Ruled out", unknown: "Not known", fix: "Fix" };

export interface Claim {
  kind: (typeof CLAIM_KINDS)[number];
  text: string;
  at: Basis[];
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
