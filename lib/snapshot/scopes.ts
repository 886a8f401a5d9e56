import { firstAnswer, formatOf } from "@/lib/runtimes/registry";
import type { Candidate, Origin } from "@/lib/runtimes/runtime";
import { groupBy, unique } from "@/lib/util/group";
import { isEqual, type JsonObject } from "@/lib/util/json";

// One name for two different things shows that files come from two hosts or clusters. Their paths show where each ends.

interface Twin {
  candidate: Candidate;
  id: string | undefined;
}

/** What two neighbouring folders, archives or files say of each other. */
interface Tally {
  roots: [string, string];
  differ: boolean;
  agree: boolean;
  /** They are files themselves, or differ in files that have the same name in each. */
  areParallel: boolean;
}

const SEPARATOR = "\0";
const documentOf = ({ source }: Candidate): JsonObject => source.documents[0] ?? {};
const prefixesOf = ({ trail }: Origin): string[] => trail.map((_, i) => trail.slice(0, i + 1).join(SEPARATOR));

/** The documents of different files that have one name. */
export function namesakesIn(candidates: readonly Candidate[]): Twin[][] {
  if (candidates.every(({ origin }) => origin === candidates[0]?.origin)) return [];
  const named = candidates.flatMap((candidate) => {
    const identity = firstAnswer((runtime) => runtime.identify?.(documentOf(candidate)));
    return identity ? { candidate, ...identity } : [];
  });
  return [...groupBy(named, ({ name }) => name).values()]
    .map((group) => [...groupBy(group, ({ candidate }) => candidate.origin).values()].map(([first]) => first))
    .filter(({ length }) => length > 1);
}

function areDifferent(a: Twin, b: Twin): boolean {
  if (a.id !== undefined || b.id !== undefined) return a.id !== undefined && b.id !== undefined && a.id !== b.id;
  const [ours, theirs] = [documentOf(a.candidate), documentOf(b.candidate)];
  return isEqual(Object.keys(ours).sort(), Object.keys(theirs).sort()) && !isEqual(ours, theirs);
}

/** Names the scope of any file. It is undefined for all of them where nothing shows more than one. */
export function scopeFinder(
  candidates: readonly Candidate[],
  namesakes: Twin[][],
): (origin: Origin) => string | undefined {
  const tallies = new Map<string, Tally>();
  for (const [first, ...others] of namesakes as [Twin, ...Twin[]][])
    for (const other of others) {
      const [ours, theirs] = [first.candidate.origin.trail, other.candidate.origin.trail];
      const depth = ours.findIndex((name, i) => name !== theirs[i]) + 1;
      if (depth === 0 || depth > theirs.length) continue;
      const roots = [ours, theirs].map((trail) => trail.slice(0, depth).join(SEPARATOR)).sort() as Tally["roots"];
      const tally = tallies.get(roots.join("\n")) ?? { roots, differ: false, agree: false, areParallel: false };
      tallies.set(roots.join("\n"), tally);
      const differ = areDifferent(first, other);
      tally.differ ||= differ;
      tally.agree ||= first.id !== undefined && first.id === other.id;
      tally.areParallel ||=
        differ && ours.length === theirs.length && (depth === ours.length || ours.at(-1) === theirs.at(-1));
    }
  const holders = unique(candidates.filter((each) => formatOf(documentOf(each))).map(({ origin }) => origin));
  const withContainers = new Set(tallies.size > 0 ? holders.flatMap(prefixesOf) : []);
  const roots = [...tallies.values()]
    .filter(({ differ, agree, areParallel }) => differ && (areParallel || !agree))
    .filter(({ roots }) => roots.every((root) => withContainers.has(root)))
    .flatMap(({ roots }) => roots);
  const depth = roots.reduce((least, root) => Math.min(least, root.split(SEPARATOR).length), Infinity);
  const names = new Map(
    roots.map((root) => [
      root,
      root
        .split(SEPARATOR)
        .slice(depth - 1)
        .join("/"),
    ]),
  );
  return (origin) =>
    names.size === 0 ? undefined : names.get(prefixesOf(origin).findLast((each) => names.has(each)) ?? "");
}

/** The files that only repeat an earlier one, as when a dump was saved twice. */
export function repeatedFiles(candidates: readonly Candidate[], namesakes: Twin[][]): Set<Origin> {
  const repeats = new Set(
    namesakes.flatMap((twins) =>
      [
        ...groupBy(
          twins.map(({ candidate }) => candidate),
          ({ origin }) => origin.scope,
        ).values(),
      ].flatMap(([first, ...others]) => others.filter(({ source }) => isEqual(source, first.source))),
    ),
  );
  const files = groupBy(repeats.size > 0 ? candidates : [], ({ origin }) => origin);
  return new Set([...files].filter(([, own]) => own.every((each) => repeats.has(each))).map(([origin]) => origin));
}
