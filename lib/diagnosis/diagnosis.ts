import { graphsOf } from "@/lib/graph/graph";
import type { Container } from "@/lib/model/container";
import { evidenceFor, type Evidence } from "@/lib/model/evidence";
import { positionsOf } from "@/lib/model/keys";
import { referenceKey, type Reference } from "@/lib/model/resource";
import type { Snapshot } from "@/lib/model/snapshot";
import type { Citation } from "@/lib/model/source";
import type { Issue } from "@/lib/rules/rule";
import { CAUSE_CODES } from "@/lib/rules/rules";
import { ruledOutIn } from "@/lib/runtimes/common/attachments";
import { memoised } from "@/lib/util/lazy";
import { listOf, plural } from "@/lib/util/text";
import { MAX_CAUSES } from "./labels";
import { Propagation, type AffectedWorkload, type Root } from "./propagation";

export interface Affected extends Reference {
  /** What it calls, where it is affected through that. */
  via: string | null;
}

export interface Cause {
  code: string;
  headline: string;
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
  issue: Issue;
  /** What it calls, if the issue is not its own. */
  via: string | null;
  /** Whether its own log shows that. */
  isLogged: boolean;
  evidence: Citation[];
}

export interface Diagnosis {
  causes: Cause[];
  impacts: Map<Container, Impact>;
  /** The workloads that each cause bears on, its subject among them. */
  affected: AffectedWorkload[][];
}

const MAX_EVIDENCE = 12;

/** All of them, in order. */
export const rootsOf = memoised((snapshot: Snapshot) =>
  graphsOf(snapshot)
    .flatMap((graph) => new Propagation(graph).run().map((found) => ({ ...found, scope: graph.scope.name })))
    .filter((each) => !isRuledOut(each))
    .sort(byRank),
);

export const diagnose = memoised((snapshot: Snapshot): Diagnosis => {
  const roots = rootsOf(snapshot).slice(0, MAX_CAUSES);
  const positionOf = positionsOf(snapshot);
  const impacts = new Map<Container, Impact>();
  const causes = roots.map(({ issue, affected, scope }) => {
    const others = [...affected.values()]
      .filter(({ workload }) => referenceKey(workload.reference) !== referenceKey(issue.subject))
      .sort((a, b) => (a.via?.depth ?? 0) - (b.via?.depth ?? 0));
    const cause: Cause = {
      code: issue.cause.code,
      headline: issue.cause.headline,
      confidence: issue.isProven ? "proven" : "likely",
      subject: issue.subject,
      ...(scope !== undefined && { scope }),
      affected: others.map(({ workload, via }) => ({ ...workload.reference, via: via?.name ?? null })),
      summary: [issue.summary, ...effectsOn(others)].join(" "),
      fix: issue.fix,
      evidence: evidenceFor(
        null,
        [...issue.evidence, ...others.slice(0, MAX_EVIDENCE).flatMap(({ evidence }) => evidence.slice(0, 1))],
        positionOf,
      ).slice(0, MAX_EVIDENCE),
    };
    for (const { containers, via, link, evidence } of affected.values()) {
      const impact = {
        cause,
        issue,
        via: via?.name ?? null,
        isLogged: link === "logs",
        evidence: via ? evidence : issue.evidence,
      };
      for (const container of containers) if (!impacts.has(container)) impacts.set(container, impact);
    }
    return cause;
  });
  return { causes, impacts, affected: roots.map(({ affected }) => [...affected.values()]) };
});

/** The likeliest and gravest first. Empty when nothing is wrong. */
export const causesOf = (snapshot: Snapshot): Cause[] => diagnose(snapshot).causes;

/** In a share of some containers, by the sender's diagnosis of them all. */
const isRuledOut = ({ issue: { cause, evidence } }: Root): boolean =>
  evidence.some(({ source }) => ruledOutIn(source.within?.source ?? source).includes(cause.code));

function byRank(a: Root, b: Root): number {
  const hurt = ({ affected }: Root): number => [...affected.values()].filter(({ via }) => via).length;
  return (
    Number(b.issue.isProven) - Number(a.issue.isProven) ||
    hurt(b) - hurt(a) ||
    CAUSE_CODES.indexOf(a.issue.cause.code) - CAUSE_CODES.indexOf(b.issue.cause.code)
  );
}

const EFFECTS: Record<AffectedWorkload["link"], (names: string, isOne: boolean) => string> = {
  direct: (names) => `This affects ${names}.`,
  logs: (names) => `That takes down ${names}.`,
  points: (names, isOne) => `${names} ${isOne ? "depends on it and fails" : "depend on it and fail"} too.`,
  works: (names, isOne) => `${names} ${isOne ? "is up, and logs" : "are up, and log"} failed calls.`,
};

function effectsOn(affected: AffectedWorkload[]): string[] {
  return Object.entries(EFFECTS).flatMap(([link, effect]) => {
    const names = affected.filter((each) => each.link === link).map(({ workload }) => workload.name);
    return names.length > 0 ? effect(listOf(names, 4), names.length === 1) : [];
  });
}

export function headlineOf({ headline, confidence, subject, scope, affected }: Cause): string {
  const more = affected.length > 0 ? `, affecting ${plural(affected.length, "workload")}` : "";
  return `${headline}${confidence === "likely" ? " (likely)" : ""}: ${subject.name}${scope ? ` in ${scope}` : ""}${more}`;
}
