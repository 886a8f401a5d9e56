import { causesOf, headlineOf, investigate, type Cause } from "@/lib/analysis/causes/causes";
import { verdictOf } from "@/lib/analysis/container/verdict/verdict";
import { complaintsIn } from "@/lib/analysis/logs/complaints";
import { refOf } from "@/lib/model/evidence";
import type { Snapshot } from "@/lib/model/snapshot";
import type { Ref, Source } from "@/lib/model/source";
import { excerptOf } from "@/lib/runtimes/common/attachments";
import { envelopeOf } from "@/lib/snapshot/envelope";
import { snapshotOf } from "@/lib/snapshot/sources";
import { groupBy } from "@/lib/util/group";
import { memoised } from "@/lib/util/lazy";

/** The log lines to keep, by where they stand in their source. */
export type Excerpts = Map<Source, Set<Ref>>;

/** The headlines of the causes that a second reading lacks, or has with less certainty or fewer victims. Names may differ. */
export function lostCauses(snapshot: Snapshot, shared: Snapshot): string[] {
  const shapeOf = ({ code, confidence, affected }: Cause): string => `${code} ${confidence} ${affected.length}`;
  const left = groupBy(causesOf(shared), shapeOf);
  return causesOf(snapshot)
    .filter((cause) => !left.get(shapeOf(cause))?.pop())
    .map(headlineOf);
}

/** The lines that causes and verdicts quote. Where a cause also rests on how often a line repeats, its victims' other complaints too. */
export const excerptsOf = memoised((snapshot: Snapshot): Excerpts => {
  const { causes, victims, involvements } = investigate(snapshot);
  const excerpts: Excerpts = new Map();
  const keep = (source: Source | undefined, at: Ref): void => {
    if (source && /^\/\d+\/lines\/\d+$/.test(at))
      excerpts.set(source, (excerpts.get(source) ?? new Set<Ref>()).add(at));
  };
  for (const evidence of causes.flatMap((cause) => cause.evidence))
    keep(snapshot.sources[evidence.source ?? -1], refOf(evidence));
  for (const { source, at } of victims.flat().flatMap(({ evidence }) => evidence)) keep(source, at);
  for (const [container, involvement] of involvements)
    for (const evidence of verdictOf(container, involvement).evidence) keep(container.source, refOf(evidence));
  const cut = (): Snapshot =>
    snapshotOf({
      ...envelopeOf(snapshot),
      sources: snapshot.sources.map((source) => excerptOf(source, excerpts.get(source))),
    });
  if (causes.length === 0 || lostCauses(snapshot, cut()).length === 0) return excerpts;

  for (const { source, log, previousLog } of victims.flat().flatMap(({ unit }) => unit.containers))
    for (const each of [log, previousLog]) for (const { at } of each ? complaintsIn(each) : []) keep(source, at);
  return excerpts;
});
