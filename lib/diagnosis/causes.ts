import type { Container } from "@/lib/model/container";
import { evidenceFor, type Evidence } from "@/lib/model/evidence";
import { positionsOf } from "@/lib/model/keys";
import { referenceKey, type Reference } from "@/lib/model/resource";
import type { Snapshot } from "@/lib/model/snapshot";
import type { Citation } from "@/lib/model/source";
import { ruledOutIn } from "@/lib/runtimes/common/attachments";
import { memoised } from "@/lib/util/lazy";
import { listOf, plural } from "@/lib/util/text";
import { CAUSE_CODES, CAUSES, MAX_CAUSES, type CauseCode } from "@/lib/rules/codes";
import { Diagnosis, type Case, type Victim } from "./diagnosis";
import { graphsOf } from "@/lib/graph/graph";

export interface Affected extends Reference {
  /** What it calls, where it suffers through that. */
  via: string | null;
}

export interface Cause {
  code: CauseCode;
  confidence: "proven" | "likely";
  subject: Reference;
  /** The host or cluster that it is in, where the snapshot has several. */
  scope?: string;
  affected: Affected[];
  summary: string;
  fix: string;
  evidence: Evidence[];
}

/** A container's part in a cause. */
export interface Impact {
  cause: Cause;
  /** The cause's summary without its effects. */
  account: string;
  /** What it calls, if the fault is not its own. */
  via: string | null;
  /** Whether its own log shows that. */
  isLogged: boolean;
  evidence: Citation[];
}

export interface Investigation {
  causes: Cause[];
  impacts: Map<Container, Impact>;
  /** Those who suffer from each cause, its subject among them. */
  victims: Victim[][];
}

const MAX_EVIDENCE = 12;

/** All of them, in order. */
export const casesOf = memoised((snapshot: Snapshot) =>
  graphsOf(snapshot)
    .flatMap((graph) => new Diagnosis(graph).run().map((found) => ({ ...found, scope: graph.scope.name })))
    .filter((each) => !isRuledOut(each))
    .sort(byRank),
);

export const diagnose = memoised((snapshot: Snapshot): Investigation => {
  const cases = casesOf(snapshot).slice(0, MAX_CAUSES);
  const positionOf = positionsOf(snapshot);
  const impacts = new Map<Container, Impact>();
  const causes = cases.map(({ issue, victims, scope }) => {
    const others = [...victims.values()]
      .filter(({ workload }) => referenceKey(workload.reference) !== referenceKey(issue.subject))
      .sort((a, b) => (a.via?.depth ?? 0) - (b.via?.depth ?? 0));
    const cause: Cause = {
      code: issue.code,
      confidence: issue.isProven ? "proven" : "likely",
      subject: issue.subject,
      ...(scope !== undefined && { scope }),
      affected: others.map(({ workload, via }) => ({ ...workload.reference, via: via?.name ?? null })),
      summary: [issue.summary, ...effectsOn(others, issue.summary)].join(" "),
      fix: issue.fix,
      evidence: evidenceFor(
        null,
        [...issue.evidence, ...others.slice(0, MAX_EVIDENCE).flatMap(({ evidence }) => evidence.slice(0, 1))],
        positionOf,
      ).slice(0, MAX_EVIDENCE),
    };
    for (const { containers, via, link, evidence } of victims.values()) {
      const impact = {
        cause,
        account: issue.summary,
        via: via?.name ?? null,
        isLogged: link === "logs",
        evidence: via ? evidence : issue.evidence,
      };
      for (const container of containers) if (!impacts.has(container)) impacts.set(container, impact);
    }
    return cause;
  });
  return { causes, impacts, victims: cases.map(({ victims }) => [...victims.values()]) };
});

/** The likeliest and gravest first. Empty when nothing is wrong. */
export const causesOf = (snapshot: Snapshot): Cause[] => diagnose(snapshot).causes;

/** In a share of some containers, by the sender's diagnosis of them all. */
const isRuledOut = ({ issue: { code, evidence } }: Case): boolean =>
  evidence.some(({ source }) => ruledOutIn(source.within?.source ?? source).includes(code));

function byRank(a: Case, b: Case): number {
  const hurt = ({ victims }: Case): number => [...victims.values()].filter(({ via }) => via).length;
  const isVague = ({ issue }: Case): number => Number(issue.code === "program-failed");
  return (
    Number(b.issue.isProven) - Number(a.issue.isProven) ||
    hurt(b) - hurt(a) ||
    isVague(a) - isVague(b) ||
    CAUSE_CODES.indexOf(a.issue.code) - CAUSE_CODES.indexOf(b.issue.code)
  );
}

const EFFECTS: Record<Victim["link"], (names: string, isOne: boolean) => string> = {
  direct: (names) => `This affects ${names}.`,
  logs: (names) => `That takes down ${names}.`,
  points: (names, isOne) => `${names} ${isOne ? "depends on it and fails" : "depend on it and fail"} too.`,
  complains: (names, isOne) => `${names} ${isOne ? "is up, and logs" : "are up, and log"} failed calls.`,
};

function effectsOn(victims: Victim[], summary: string): string[] {
  return Object.entries(EFFECTS).flatMap(([link, effect]) => {
    const names = victims.filter((victim) => victim.link === link).map(({ workload }) => workload.name);
    const isSaid = link === "direct" && names.length === 1 && summary.split(/[\s,:]+/).includes(names[0] ?? "");
    return names.length > 0 && !isSaid ? effect(listOf(names, 4), names.length === 1) : [];
  });
}

export function headlineOf({ code, confidence, subject, scope, affected }: Cause): string {
  const more = affected.length > 0 ? `, affecting ${plural(affected.length, "workload")}` : "";
  return `${CAUSES[code].headline}${confidence === "likely" ? " (likely)" : ""}: ${subject.name}${scope ? ` in ${scope}` : ""}${more}`;
}
