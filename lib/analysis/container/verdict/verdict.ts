import type { Container } from "@/lib/model/container";
import { evidenceFor, type Evidence } from "@/lib/model/evidence";
import type { NextStep } from "@/lib/model/step";
import { nextStep } from "@/lib/runtimes/registry";
import type { VerdictCode } from "./codes";
import { judge } from "./judge";
import { CLAIM_KINDS, type Claim } from "./judgement";

export interface Verdict {
  code: VerdictCode;
  headline: string;
  /** What happened and why, as far as the dump shows. */
  summary: string;
  evidence: Evidence[];
  claims: { kind: Claim["kind"]; text: string; evidence: Evidence[] }[];
  next: NextStep | null;
}

export function verdictOf(container: Container): Verdict {
  const { code, headline, claims: unordered, next } = judge(container);
  const claims = unordered.toSorted((a, b) => CLAIM_KINDS.indexOf(a.kind) - CLAIM_KINDS.indexOf(b.kind));
  const stated = claims.filter(({ kind }) => kind === "happened" || kind === "cause");
  return {
    code,
    headline,
    summary: stated.map(({ text }) => text).join(" "),
    evidence: evidenceFor(
      container.source,
      claims.flatMap(({ at }) => at),
    ),
    claims: claims.map(({ kind, text, at }) => ({ kind, text, evidence: evidenceFor(container.source, at) })),
    next: next && nextStep(container, next),
  };
}
