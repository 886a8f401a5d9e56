import type { Impact } from "@/lib/diagnosis/diagnosis";
import type { Container } from "@/lib/model/container";
import { evidenceFor, type Evidence } from "@/lib/model/evidence";
import type { Source } from "@/lib/model/source";
import type { NextStep } from "@/lib/model/step";
import { adviceFor } from "@/lib/rules/advice";
import { nextStep } from "@/lib/runtimes/registry";
import { statusOf } from "@/lib/signals/status";
import type { VerdictCode } from "@/lib/signals/verdicts";
import { accountOf } from "./account";
import { because, CLAIM_KINDS, fix, type Account, type Claim } from "./claims";

export interface Verdict {
  code: VerdictCode;
  headline: string;
  /** What happened and why, as far as the dump shows. */
  summary: string;
  evidence: Evidence[];
  claims: { kind: Claim["kind"]; text: string; evidence: Evidence[] }[];
  next: NextStep | null;
}

/** What the whole snapshot shows replaces the open questions and the usual advice that one container allows. */
function withImpact(container: Container, { claims, next }: Account, impact: Impact | undefined): Account {
  if (!impact || (!impact.via && impact.issue.restatesStatus)) {
    const advice = adviceFor(container);
    return { claims: advice ? [...claims, fix(advice)] : claims, next };
  }
  const { issue, via, isLogged, evidence } = impact;
  const lead = via
    ? `It ${isLogged ? "fails" : "probably fails"} because of ${via}: `
    : issue.isProven
      ? ""
      : "The likely cause: ";
  const isQuotedThere = ({ at }: Claim): boolean => !via && issue.quoted !== undefined && at[0] === issue.quoted;
  return {
    claims: [
      ...claims.filter((claim) => claim.kind !== "unknown" && !isQuotedThere(claim)),
      because(lead + (lead ? issue.summary.replace(/^The /, "the ") : issue.summary), ...evidence),
      fix(via ? `Fix ${issue.subject.name} first. ${issue.fix}` : issue.fix),
    ],
    next: issue.isProven && (isLogged || !via) ? null : next,
  };
}

/** With `positionOf`, a claim may also cite what surrounds the container. */
export function verdictOf(container: Container, impact?: Impact, positionOf?: (source: Source) => number): Verdict {
  const { code, headline } = statusOf(container);
  const { claims: unordered, next } = withImpact(container, accountOf(container), impact);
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
    claims: claims.map(({ kind, text, at }) => ({
      kind,
      text,
      evidence: evidenceFor(container.source, at, positionOf),
    })),
    next: next && nextStep(container, next),
  };
}
