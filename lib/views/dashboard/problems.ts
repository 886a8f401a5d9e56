import { causesOf, diagnose, type Cause } from "@/lib/diagnosis/diagnosis";
import type { Workload } from "@/lib/graph/workloads";
import type { Container } from "@/lib/model/container";
import { referenceKey } from "@/lib/model/resource";
import type { Snapshot } from "@/lib/model/snapshot";
import { groupBy } from "@/lib/util/group";
import { placesIn, type Place, type Quote } from "./places";

/** A workload that a cause affects, and those that it affects through this one. */
export interface Effect {
  place: Place;
  effects: Effect[];
}

/** What to compare a failing container with, by the keys of the two. */
export interface BaselineKeys {
  kind: string;
  before: string;
  after: string;
}

/** A cause as its card shows it. */
export interface Problem extends Pick<Cause, "code" | "headline" | "confidence" | "summary" | "fix"> {
  subject: Place;
  effects: Effect[];
  baseline?: BaselineKeys;
  /** The most telling first. */
  quotes: Quote[];
}

/** `causes` are the snapshot's own, in their order, with whatever was added to them. */
export function problemsOf(
  snapshot: Snapshot,
  causes: (Cause & { baseline?: { kind: string; before: Container; after: Container } })[] = causesOf(snapshot),
): Problem[] {
  const { affected } = diagnose(snapshot);
  const places = placesIn(snapshot);
  return causes.map(({ code, headline, confidence, summary, fix, subject, scope, evidence, baseline }, i) => {
    const all = affected[i] ?? [];
    const culprit = all.find(({ workload }) => referenceKey(workload.reference) === referenceKey(subject))?.workload;
    const others = all.filter(({ workload }) => workload !== culprit);
    const depths = new Map(others.map(({ workload, via }) => [workload, via?.depth ?? 0]));
    const byLeader = groupBy(others, ({ via }) =>
      via?.workload && (depths.get(via.workload) ?? Infinity) < via.depth ? via.workload : undefined,
    );
    const effectsOf = (leader?: Workload): Effect[] =>
      (byLeader.get(leader) ?? []).map(({ workload }) => ({
        place: places.ofWorkload(workload),
        effects: effectsOf(workload),
      }));
    return {
      code,
      headline,
      confidence,
      summary,
      fix,
      subject: culprit ? places.ofWorkload(culprit) : places.ofReference(subject, scope),
      effects: effectsOf(),
      baseline: baseline && {
        kind: baseline.kind,
        before: places.keyOf(baseline.before),
        after: places.keyOf(baseline.after),
      },
      quotes: inOrder(evidence.flatMap((each) => places.quoteOf(each) ?? [])),
    };
  });
}

/** Only the first few are shown unasked, so one of those is a program's or the cluster's own words if there are any. */
function inOrder(quotes: Quote[]): Quote[] {
  const words = quotes.findIndex(({ type }) => type !== "field");
  return words > 2 ? quotes.toSpliced(words, 1).toSpliced(2, 0, quotes[words] as Quote) : quotes;
}
