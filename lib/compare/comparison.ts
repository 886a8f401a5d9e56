import { diagnose } from "@/lib/diagnosis/diagnosis";
import { imageOf } from "@/lib/graph/edges";
import { graphOf } from "@/lib/graph/graph";
import { isSteady, type Container } from "@/lib/model/container";
import { hasPlaceholder } from "@/lib/model/placeholder";
import { ofKind } from "@/lib/model/resource";
import type { Snapshot } from "@/lib/model/snapshot";
import { isChange, isShown, type Rename, type Row } from "./change";
import { compareContainers } from "./compare";
import { foldInherited } from "./inherited";
import { byLead, failureOf, markLeads, type Failure } from "./leads";
import { pairContainers, type Pair } from "./pairing";
import { applyRenames, renamesOf } from "./renames";
import { compareResources, type ResourceChanges } from "./resources";

export interface ComparedPair extends Pair<Container> {
  /** The likeliest causes first. Empty for a container that is on one side only. */
  rows: Row[];
}

export interface SnapshotComparison {
  pairs: ComparedPair[];
  renames: Rename[];
  resources: ResourceChanges[];
}

export interface ComparisonOptions {
  /** The pairs to compare. By default all containers, paired by what they are. */
  pairs?: Pair<Container>[];
  unchanged?: boolean;
  /** One redaction made both, so a value that it kept is not one that it removed. */
  wereRedactedTogether?: boolean;
  /** Those of the whole snapshots, where only some pairs are compared. */
  renames?: Rename[];
}

const WITNESS_PAIRS = 50;

/** Compares containers with what their snapshots know of them: their images, their environment, and why they fail. */
export function compareSnapshots(
  before: Snapshot,
  after: Snapshot,
  { pairs: chosen, unchanged = false, wereRedactedTogether, renames: given = [] }: ComparisonOptions = {},
): SnapshotComparison {
  const [ourHost, theirHost] = [before, after].map(({ resources }) => ofKind(resources, "host")[0]?.name);
  const areOnTwoHosts = Boolean(ourHost && theirHost && ourHost !== theirHost);
  const pairs = (chosen ?? pairContainers(before.containers, after.containers)).map((pair): ComparedPair => ({
    ...pair,
    rows: [],
  }));
  const both = pairs.filter(hasBothSides);
  const renames =
    given.length > 0 && both.every((pair) => pair.before.workload?.name === pair.after.workload?.name)
      ? given
      : renamesIn(both);
  for (const pair of both) {
    // A value that a rename should have changed is among the unchanged.
    const rows = compareContainers(pair.before, pair.after, {
      unchanged: unchanged || renames.length > 0,
      areOnTwoHosts,
    });
    if (wereRedactedTogether)
      for (const row of rows.filter((each) => isKeptOnOneSide(each) && !isReference(each, pair)))
        Object.assign(row, { kind: "changed", reason: undefined });
    const [ours, theirs] = rows.some((row) => isShown(row) && row.section !== "state")
      ? [failureIn(before, pair.before), failureIn(after, pair.after)]
      : [];
    markLeads(rows, ours, theirs);
    foldInherited(
      rows,
      imageOf(graphOf(before, pair.before), pair.before),
      imageOf(graphOf(after, pair.after), pair.after),
    );
    applyRenames(rows, renames, Boolean(ours && theirs));
    pair.rows = (unchanged ? rows : rows.filter(isChange)).sort(byLead);
  }
  return { pairs, renames, resources: before === after ? [] : compareResources(before, after, renames) };
}

export const renamesBetween = (before: Snapshot, after: Snapshot): Rename[] =>
  renamesIn(pairContainers(before.containers, after.containers).filter(hasBothSides));

type Sides = Record<"before" | "after", Container>;

const hasBothSides = <Each extends Pair<Container>>(pair: Each): pair is Each & Sides =>
  Boolean(pair.before && pair.after);

/** From the first pairs alone, which is enough to find one and quick for any size. */
function renamesIn(pairs: Sides[]): Rename[] {
  return renamesOf(
    pairs.slice(0, WITNESS_PAIRS).map((pair) => ({ ...pair, rows: compareContainers(pair.before, pair.after) })),
  );
}

const isKeptOnOneSide = ({ kind, before, after }: Row): boolean =>
  kind === "unknown" && before !== null && after !== null && before !== after && hasPlaceholder(before + after);

const isReference = ({ section, key }: Row, { before, after }: Pair<Container>): boolean =>
  section === "env" &&
  [before, after].some((side) => side?.env?.some(({ name, value }) => name === key && value === null));

function failureIn(snapshot: Snapshot, container: Container): Failure | undefined {
  // Looking for causes takes a while, and a container that runs well, has never restarted and has no events has none.
  const isCalm = isSteady(container.state) && !container.log && container.events.length === 0;
  return isCalm ? undefined : failureOf(container, diagnose(snapshot).impacts.get(container));
}

export function differs({ pairs, renames, resources }: SnapshotComparison): boolean {
  return (
    renames.length > 0 ||
    pairs.some(({ before, after }) => !before || !after) ||
    [...pairs, ...resources].some(({ rows }) => rows.some(isShown))
  );
}
