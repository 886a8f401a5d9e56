import type { Container } from "@/lib/model/container";
import { evidenceFor, type Evidence } from "@/lib/model/evidence";
import type { Source } from "@/lib/model/source";
import type { NextStep } from "@/lib/model/step";
import { nextStep } from "@/lib/runtimes/registry";
import type { Impact } from "@/lib/diagnosis/causes";
import type { CauseCode } from "@/lib/rules/codes";
import type { VerdictCode } from "@/lib/signals/verdicts";
import { judge } from "./judge";
import { cause, CLAIM_KINDS, fix, type Claim, type Judgement } from "./judgement";

export interface Verdict {
  code: VerdictCode;
  headline: string;
  /** What happened and why, as far as the dump shows. */
  summary: string;
  evidence: Evidence[];
  claims: { kind: Claim["kind"]; text: string; evidence: Evidence[] }[];
  next: NextStep | null;
}

/** These say nothing that the container's own state does not. */
const SAID_BY_STATE = new Set<CauseCode>(["memory-limit", "pod-ended", "start-failed", "program-failed", "stopped"]);

/** What the whole snapshot shows replaces the guesses and the usual advice that one container allows. */
function withCause(judgement: Judgement, impact: Impact | undefined): Judgement {
  if (!impact || (!impact.via && SAID_BY_STATE.has(impact.cause.code))) return judgement;
  const { cause: found, account, via, isLogged, evidence } = impact;
  const isProven = found.confidence === "proven";
  const lead = via
    ? `It ${isLogged ? "fails" : "probably fails"} because of ${via}: `
    : isProven
      ? ""
      : "The likely cause: ";
  const kept = judgement.claims.filter(
    ({ kind, text }) => kind !== "unknown" && kind !== "fix" && !account.includes(text.slice(0, 80)),
  );
  const text = lead + (lead ? account.replace(/^The /, (word) => word.toLowerCase()) : account);
  const next = isProven && (isLogged || !via) ? null : judgement.next;
  return {
    ...judgement,
    claims: [
      ...kept,
      cause(text, ...evidence),
      fix(!via ? found.fix : `Mend ${found.subject.name} first. ${found.fix}`),
    ],
    next,
  };
}

/** With `positionOf`, a claim may also cite what surrounds the container. */
export function verdictOf(
  container: Container,
  impact?: Impact,
  positionOf?: (source: Source) => number,
): Verdict {
  const { code, headline, claims: unordered, next } = withCause(judge(container), impact);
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
