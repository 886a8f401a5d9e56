import { findingsOf, type Finding } from "@/lib/analysis/container/findings";
import { timelineOf, type Timeline } from "@/lib/analysis/container/timeline";
import { summaryOf, type Summary } from "@/lib/analysis/summary";
import { countsOf, isShown, type Counts, type Row } from "@/lib/compare/change";
import { compareContainers } from "@/lib/compare/compare";
import { matrixOf, type MatrixRow } from "@/lib/compare/matrix";
import { pairContainers, type Pair } from "@/lib/compare/pairing";
import type { Container } from "@/lib/model/container";
import { formatFor } from "@/lib/runtimes/registry";
import { stringify } from "@/lib/util/json";
import { maskFor } from "./masking";
import { summariesFor } from "./reader";
import { containerFor, snapshotFor } from "./snapshots";

export interface ContainerRef {
  id: string;
  key: string;
}

export interface PairComparison {
  sides: {
    summary: Summary;
    timeline: Timeline;
    /** Findings that the other side does not have. */ findings: Finding[];
    source: string;
  }[];
  rows: Row[];
  isMasked: boolean;
}

export interface PairSummary extends Pair<Summary> {
  counts: Counts | null;
  /** The keys of the first few changes. */
  changed: string[];
}

async function loadTogether(
  refs: ContainerRef[],
  reveal: boolean,
): Promise<{ containers: Container[]; isMasked: boolean }> {
  const mask = await maskFor(
    refs.map(({ id }) => id),
    reveal,
  );
  const originals = await Promise.all(refs.map(({ id, key }) => containerFor(id, key)));
  const containers = originals.map(mask.container);
  return { containers, isMasked: containers.some((container, i) => container !== originals[i]) };
}

async function loadPair(
  before: ContainerRef,
  after: ContainerRef,
  reveal: boolean,
): Promise<{ pair: [Container, Container]; isMasked: boolean }> {
  const { containers, isMasked } = await loadTogether([before, after], reveal);
  return { pair: containers as [Container, Container], isMasked };
}

export async function comparePair(before: ContainerRef, after: ContainerRef, reveal: boolean): Promise<PairComparison> {
  const { pair, isMasked } = await loadPair(before, after, reveal);
  const findings = pair.map(findingsOf);
  const sides = pair.map((container, i) => ({
    summary: summaryOf(container, (i === 0 ? before : after).key),
    timeline: timelineOf(container),
    findings: (findings[i] ?? []).filter(
      ({ id, severity }) =>
        severity !== "info" && !findings[1 - i]?.some((other) => other.id === id && other.severity !== "info"),
    ),
    source: stringify(formatFor(container).leaves.of(container), 2),
  }));
  return { sides, rows: compareContainers(...pair, { unchanged: true }), isMasked };
}

/** The changes between two containers, for the marks of a history. */
export async function changesBetween(before: ContainerRef, after: ContainerRef): Promise<Row[]> {
  return compareContainers(...(await loadPair(before, after, false)).pair).filter(
    (row) => isShown(row) && row.section !== "state",
  );
}

async function pairSets(
  beforeId: string,
  afterId: string,
  byHand: [string, string][],
): Promise<Pair<Summary & { container: Container }>[]> {
  const [ours, theirs] = await Promise.all([snapshotFor(beforeId), snapshotFor(afterId)]);
  const masked = [...ours.containers, ...theirs.containers].map((await maskFor([beforeId, afterId])).container);
  const withContainers = (summaries: Summary[], offset: number) =>
    summaries.flatMap((summary, i) =>
      masked[offset + i] ? { ...summary, container: masked[offset + i] as Container } : [],
    );
  const [before, after] = [
    withContainers(summariesFor(ours), 0),
    withContainers(summariesFor(theirs), ours.containers.length),
  ];
  const chosen = byHand.flatMap(([a, b]) => {
    const [one, other] = [before.find(({ key }) => key === a), after.find(({ key }) => key === b)];
    return one && other ? [[one, other] as [typeof one, typeof other]] : [];
  });
  return pairContainers(before, after, chosen);
}

export async function compareSets(
  beforeId: string,
  afterId: string,
  byHand: [string, string][],
): Promise<PairSummary[]> {
  const bare = (side: (Summary & { container?: Container }) | null): Summary | null =>
    side && { ...side, ...{ container: undefined } };
  return (await pairSets(beforeId, afterId, byHand)).map(({ before, after, by }) => {
    const rows = before && after ? compareContainers(before.container, after.container) : null;
    return {
      before: bare(before),
      after: bare(after),
      by,
      counts: rows && countsOf(rows),
      changed:
        rows
          ?.filter(isShown)
          .slice(0, 6)
          .map(({ key }) => key) ?? [],
    };
  });
}

export async function comparisonMarkdown(
  before: { id: string; key?: string },
  after: { id: string; key?: string },
  byHand: [string, string][],
): Promise<string> {
  const { markdownComparison } = await import("@/lib/export/markdown");
  if (before.key === undefined || after.key === undefined) {
    const pairs = await pairSets(before.id, after.id, byHand);
    return markdownComparison(
      pairs.map((pair) => ({ ...pair, before: pair.before?.container ?? null, after: pair.after?.container ?? null })),
    );
  }
  const { pair } = await loadPair({ id: before.id, key: before.key }, { id: after.id, key: after.key }, false);
  return markdownComparison([{ before: pair[0], after: pair[1], by: "hand" }]);
}

export async function matrix(
  refs: ContainerRef[],
  reveal: boolean,
): Promise<{ columns: Summary[]; rows: MatrixRow[]; unknown: number; isMasked: boolean }> {
  const { containers, isMasked } = await loadTogether(refs, reveal);
  return {
    columns: containers.map((container, i) => summaryOf(container, refs[i]?.key ?? "")),
    ...matrixOf(containers),
    isMasked,
  };
}

export async function matrixMarkdown(refs: ContainerRef[]): Promise<string> {
  const { markdownMatrix } = await import("@/lib/export/markdown");
  return markdownMatrix((await loadTogether(refs, false)).containers);
}
