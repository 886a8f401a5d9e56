import type { Container } from "@/lib/model/container";
import { referenceKey } from "@/lib/model/resource";
import type { Snapshot } from "@/lib/model/snapshot";
import { groupBy } from "@/lib/util/group";
import { causesOf, investigate, type Cause } from "../causes/causes";
import type { Unit } from "../causes/units";
import { placesIn, type Place, type Quote } from "./places";

/** One who suffers from a cause, and those who suffer through it. */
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
export interface Problem extends Pick<Cause, "code" | "confidence" | "summary" | "fix"> {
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
  const { victims } = investigate(snapshot);
  const places = placesIn(snapshot);
  return causes.map(({ code, confidence, summary, fix, subject, scope, evidence, baseline }, i) => {
    const all = victims[i] ?? [];
    const culprit = all.find(({ unit }) => referenceKey(unit.reference) === referenceKey(subject))?.unit;
    const others = all.filter(({ unit }) => unit !== culprit);
    const depths = new Map(others.map(({ unit, via }) => [unit, via?.depth ?? 0]));
    const byLeader = groupBy(others, ({ via }) =>
      via?.unit && (depths.get(via.unit) ?? Infinity) < via.depth ? via.unit : undefined,
    );
    const effectsOf = (leader?: Unit): Effect[] =>
      (byLeader.get(leader) ?? []).map(({ unit }) => ({ place: places.ofUnit(unit), effects: effectsOf(unit) }));
    return {
      code,
      confidence,
      summary,
      fix,
      subject: culprit ? places.ofUnit(culprit) : places.ofReference(subject, scope),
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
