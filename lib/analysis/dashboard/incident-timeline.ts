import { isController } from "@/lib/model/resource";
import { groupLabel, scopeOf } from "@/lib/model/scopes";
import type { Snapshot } from "@/lib/model/snapshot";
import { memoised } from "@/lib/util/lazy";
import { groupOf, nowIn, sceneOf, scenesOf, unitsIn, type Scene } from "../causes/scene";
import { Recorder, type Happening, type LaneRun } from "./happenings";
import { placesIn, type Place } from "./places";
import { byUrgency, isTroubled, type Standing } from "./standing";
import { standingsIn } from "./standings";

export interface WorkloadLane {
  place: Place;
  namespace: string | null;
  standing: Standing;
  runs: LaneRun[];
  /** In order of time. */
  happenings: Happening[];
  /** How many more there are. */
  skipped: number;
}

export interface IncidentTimeline {
  lanes: WorkloadLane[];
  /** Lanes that there was no room for. */
  omitted: number;
  /** Events with an age, in a dump that has no clock to count it back from. */
  untimed: number;
  /** Where things went wrong, or else were last busy. */
  opening: [from: number, to: number];
  now: number;
}

const MAX_LANES = 100;
const MAX_HAPPENINGS = 150;
/** A calm stretch this long ends an incident, unless the incident is longer still. */
const CALM_MS = 10 * 60_000;

export function incidentTimeline(snapshot: Snapshot, query = ""): IncidentTimeline {
  const [places, standings] = [placesIn(snapshot), standingsIn(snapshot)];
  const recorderIn = memoised((scene: Scene) => new Recorder(snapshot, scene));
  const others = snapshot.resources.filter(
    (resource) =>
      resource.kind === "Node" ||
      (resource.kind !== "Pod" &&
        !isController(resource) &&
        !recorderIn(sceneOf(snapshot, resource)).ownerOf(resource) &&
        resource.events.some(({ warning }) => warning)),
  );
  const candidates = [
    ...others.map((resource) => ({
      place: places.ofResource(resource),
      namespace: groupLabel(scopeOf(resource), resource.namespace),
      standing: standings.ofResource(resource, ""),
      record: () => ({ runs: [], happenings: recorderIn(sceneOf(snapshot, resource)).ofResource(resource) }),
    })),
    ...unitsIn(snapshot).map((unit) => ({
      place: places.ofUnit(unit),
      namespace: groupOf(unit),
      standing: standings.ofUnit(unit),
      record: () => recorderIn(sceneOf(snapshot, unit)).ofUnit(unit),
    })),
  ]
    .filter(({ place, namespace }) => `${namespace}/${place.name}`.toLowerCase().includes(query))
    .sort((a, b) => byUrgency(a.standing, b.standing));
  const lanes = candidates
    .slice(0, MAX_LANES)
    .map(({ record, ...lane }) => {
      const { runs, happenings } = record();
      return {
        ...lane,
        runs,
        happenings: thinned(happenings),
        skipped: Math.max(happenings.length - MAX_HAPPENINGS, 0),
      };
    })
    .filter(({ runs, happenings }) => runs.length + happenings.length > 0);
  return {
    lanes,
    omitted: Math.max(candidates.length - MAX_LANES, 0),
    untimed: scenesOf(snapshot).reduce((sum, scene) => sum + recorderIn(scene).untimed, 0),
    opening: openingOf(lanes, nowIn(snapshot)),
    now: nowIn(snapshot),
  };
}

/** Of too many, routine events go first, and then those from the middle: how it began matters as much as how it stands. */
function thinned(happenings: Happening[]): Happening[] {
  const inOrder = happenings.sort((a, b) => a.time - b.time);
  const weight = ({ type, failed }: Happening, i: number): number =>
    (failed || type === "rollout" || type === "node" ? 0 : inOrder.length) + Math.min(i, inOrder.length - 1 - i);
  const kept = new Set(
    inOrder
      .map((each, i) => ({ each, weight: weight(each, i) }))
      .sort((a, b) => a.weight - b.weight)
      .slice(0, MAX_HAPPENINGS)
      .map(({ each }) => each),
  );
  return inOrder.filter((each) => kept.has(each));
}

function openingOf(lanes: WorkloadLane[], now: number): [number, number] {
  const troubled = lanes.filter(({ standing }) => isTroubled(standing));
  const timesOf = (list: WorkloadLane[], counts: (happening: Happening) => boolean): number[] =>
    list.flatMap(({ happenings }) => happenings.filter(counts).map(({ time }) => time));
  const starts = (list: WorkloadLane[]): number[] => list.flatMap(({ runs }) => runs.map(({ from }) => from));
  const failures = timesOf(troubled, ({ failed }) => failed);
  const times = (
    failures.length > 0
      ? [...failures, ...timesOf(troubled, ({ type }) => type === "rollout")]
      : ([troubled, lanes]
          .map((list) => [...timesOf(list, () => true), ...starts(list)])
          .find(({ length }) => length > 0) ?? [now])
  ).sort((a, b) => b - a);
  const [last = now] = times;
  let first = last;
  for (const time of times) if (first - time <= Math.max(CALM_MS, last - first)) first = time;
  const end = now - last <= Math.max(CALM_MS, last - first) ? Math.max(now, last) : last;
  const margin = Math.max((end - first) * 0.08, 5000);
  return [first - margin, end + margin];
}
