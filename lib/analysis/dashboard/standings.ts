import { readinessOf, type Container } from "@/lib/model/container";
import { referenceKey, type Resource } from "@/lib/model/resource";
import type { Snapshot } from "@/lib/model/snapshot";
import { memoised, once } from "@/lib/util/lazy";
import { causesOf, investigate, type Cause } from "../causes/causes";
import { CAUSES } from "../causes/codes";
import type { Victim } from "../causes/diagnosis";
import { currentPods, isIll } from "../causes/illness";
import { Scene, sceneOf } from "../causes/scene";
import type { Unit } from "../causes/units";
import { toneOf } from "../container/verdict/codes";
import { outcomeOf } from "../container/verdict/judge";
import { readinessOfUnit } from "./readiness";
import { byUrgency, type Standing } from "./standing";

/** Longer than nearly any Pod is given to stop. */
const STUCK_AFTER_MS = 15 * 60_000;

export class Standings {
  private readonly suffering = new Map<Unit, { cause: Cause; victim: Victim }>();
  private readonly names = new Map<Cause, string>();

  constructor(private readonly snapshot: Snapshot) {
    const { causes, victims } = investigate(snapshot);
    for (const [i, cause] of causes.entries())
      for (const victim of victims[i] ?? []) {
        if (!this.suffering.has(victim.unit)) this.suffering.set(victim.unit, { cause, victim });
        if (isSubject(victim.unit, cause)) this.names.set(cause, victim.unit.name);
      }
  }

  readonly ofContainer = memoised((container: Container): Standing => {
    const scene = sceneOf(this.snapshot, container);
    const { code, headline: label } = outcomeOf(container);
    const tone = toneOf(code, readinessOf(container));
    const unit = scene.unitOf(container);
    const cause = investigate(this.snapshot).involvements.get(container)?.cause;
    if (cause && unit)
      return { tone: "bad", label: tone === "ok" ? wellLooking(unit, cause) : label, ...this.blame(unit, cause) };
    if (isStuck(scene, container)) return { tone: "warn", label: "Deletion is overdue" };
    if (tone !== "bad") return { tone, label };
    const pod = scene.podOf(container);
    const isOver = pod && unit ? !this.currentPods(unit).has(pod) : !isIll(scene, container);
    return isOver ? { tone: "neutral", label, isPast: true } : { tone, label };
  });

  readonly ofUnit = memoised((unit: Unit): Standing => {
    const [worst] = unit.containers.map(this.ofContainer).sort(byUrgency);
    const { cause, victim } = this.suffering.get(unit) ?? {};
    if (worst?.tone === "bad") return worst;
    if (!cause) return worst?.tone === "warn" ? worst : (shortfallOf(unit) ?? worst ?? withoutPods(unit));
    const blame = this.blame(unit, cause);
    if (victim?.link === "complains") return { tone: "warn", label: "Logs failed calls", ...blame };
    return {
      tone: "bad",
      label: blame.isCulprit ? CAUSES[cause.code].headline : worst ? "Pods are missing" : "No Pods",
      ...blame,
    };
  });

  /** Something that runs nothing itself is in trouble only as a cause's subject. */
  ofResource(resource: Resource, label: string): Standing {
    const cause = this.subjects().get(`${sceneOf(this.snapshot, resource).scope.name} ${referenceKey(resource)}`);
    return cause === undefined
      ? { tone: "neutral", label }
      : {
          tone: "bad",
          label,
          isCulprit: true,
          cause,
          isLikely: causesOf(this.snapshot)[cause]?.confidence === "likely",
        };
  }

  private readonly subjects = once(
    () =>
      new Map(
        causesOf(this.snapshot)
          .map(({ subject, scope }, i) => [`${scope} ${referenceKey(subject)}`, i] as const)
          .reverse(),
      ),
  );

  private blame(unit: Unit, cause: Cause): Pick<Standing, "because" | "isLikely" | "isCulprit" | "cause" | "depth"> {
    const { kind, name } = cause.subject;
    const { via, link } = this.suffering.get(unit)?.victim ?? {};
    const isLikely = cause.confidence === "likely";
    const rank = causesOf(this.snapshot).indexOf(cause);
    return isSubject(unit, cause)
      ? { cause: rank, isLikely, isCulprit: true }
      : {
          cause: rank,
          isLikely: isLikely || link === "points",
          depth: via?.depth,
          because: this.names.get(cause) ?? `${kind} ${name}`,
        };
  }

  private readonly currentPods = memoised((unit: Unit) => new Set(currentPods(unit)));
}

export const standingsIn = memoised((snapshot: Snapshot) => new Standings(snapshot));

const isSubject = ({ reference }: Unit, { subject }: Cause): boolean =>
  referenceKey(reference) === referenceKey(subject);

/** A lost node's containers stay "running" for ever, since nothing is left to report otherwise. */
function wellLooking(unit: Unit, cause: Cause): string {
  if (isSubject(unit, cause)) return CAUSES[cause.code].headline;
  return cause.subject.kind === "Node" ? "Last seen running" : "Running, and failing";
}

function isStuck(scene: Scene, { state: { deletion } }: Container): boolean {
  return Boolean(deletion) && (scene.since(deletion?.requestedAt ?? null) ?? 0) > STUCK_AFTER_MS;
}

/** What only its controller knows: that Pods are missing, or that a Job has given up. */
function shortfallOf(unit: Unit): Standing | undefined {
  const job = unit.controllers
    .filter(({ kind }) => kind === "Job")
    .sort((a, b) => (a.createdAt ?? "").localeCompare(b.createdAt ?? ""))
    .at(-1);
  const failure = job?.conditions.find(({ type, status }) => type === "Failed" && status === "True");
  if (failure)
    return {
      tone: "warn",
      label: /^\w{1,40}$/.test(failure.reason ?? "") ? `Job failed: ${failure.reason}` : "Job failed",
    };
  const ready = unit.pods.length > 0 || unit.controllers[0]?.current ? readinessOfUnit(unit) : null;
  return ready && ready.count < ready.wanted
    ? { tone: "warn", label: ready.count > 0 ? "Not all ready" : "Not ready" }
    : undefined;
}

function withoutPods({ controllers: [top] }: Unit): Standing {
  if (top?.desired === 0 && top.kind !== "DaemonSet") return { tone: "neutral", label: "Scaled to 0" };
  if (top?.current === 0) return { tone: top.desired ? "warn" : "neutral", label: "No Pods" };
  return { tone: "neutral", label: "No Pods in the dump" };
}
