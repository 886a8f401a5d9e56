import { graphOf } from "@/lib/graph/graph";
import type { Workload } from "@/lib/graph/workloads";
import { readinessOf, type Container } from "@/lib/model/container";
import { referenceKey, type Resource } from "@/lib/model/resource";
import type { Snapshot } from "@/lib/model/snapshot";
import { currentPods, isFailing, overdueDeletionMs } from "@/lib/signals/current";
import { statusOf } from "@/lib/signals/status";
import { toneOf } from "@/lib/signals/verdicts";
import { memoised, once } from "@/lib/util/lazy";
import { causesOf, diagnose, type Cause } from "./diagnosis";
import { byUrgency, type Health } from "./health";
import type { AffectedWorkload } from "./propagation";
import { readinessOfWorkload } from "./readiness";

export class HealthIndex {
  private readonly impacts = new Map<Workload, { cause: Cause; impact: AffectedWorkload }>();
  private readonly names = new Map<Cause, string>();

  constructor(private readonly snapshot: Snapshot) {
    const { causes, affected } = diagnose(snapshot);
    for (const [i, cause] of causes.entries())
      for (const impact of affected[i] ?? []) {
        if (!this.impacts.has(impact.workload)) this.impacts.set(impact.workload, { cause, impact });
        if (isSubject(impact.workload, cause)) this.names.set(cause, impact.workload.name);
      }
  }

  readonly ofContainer = memoised((container: Container): Health => {
    const graph = graphOf(this.snapshot, container);
    const { code, headline: label } = statusOf(container);
    const tone = toneOf(code, readinessOf(container));
    const workload = graph.workloadOf(container);
    const cause = diagnose(this.snapshot).impacts.get(container)?.cause;
    if (cause && workload)
      return {
        tone: "bad",
        label: tone === "ok" ? labelOfRunning(workload, cause) : label,
        ...this.blame(workload, cause),
      };
    if (overdueDeletionMs(container, graph)) return { tone: "warn", label: "Deletion is overdue" };
    if (tone !== "bad") return { tone, label };
    const pod = graph.podOf(container);
    const isOver = pod && workload ? !this.podsOf(workload).has(pod) : !isFailing(graph, container);
    return isOver ? { tone: "neutral", label, isPast: true } : { tone, label };
  });

  readonly ofWorkload = memoised((workload: Workload): Health => {
    const [worst] = workload.containers.map(this.ofContainer).sort(byUrgency);
    const { cause, impact } = this.impacts.get(workload) ?? {};
    if (worst?.tone === "bad") return worst;
    if (!cause) return worst?.tone === "warn" ? worst : (shortfallOf(workload) ?? worst ?? withoutPods(workload));
    const blame = this.blame(workload, cause);
    if (impact?.link === "works") return { tone: "warn", label: "Logs failed calls", ...blame };
    return {
      tone: "bad",
      label: blame.isCulprit ? cause.headline : worst ? "Pods are missing" : "No Pods",
      ...blame,
    };
  });

  /** Something that runs nothing itself is in trouble only as a cause's subject. */
  ofResource(resource: Resource, label: string): Health {
    const cause = this.subjects().get(`${graphOf(this.snapshot, resource).scope.name} ${referenceKey(resource)}`);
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

  private blame(
    workload: Workload,
    cause: Cause,
  ): Pick<Health, "because" | "isLikely" | "isCulprit" | "cause" | "depth"> {
    const { kind, name } = cause.subject;
    const { via, link } = this.impacts.get(workload)?.impact ?? {};
    const isLikely = cause.confidence === "likely";
    const rank = causesOf(this.snapshot).indexOf(cause);
    return isSubject(workload, cause)
      ? { cause: rank, isLikely, isCulprit: true }
      : {
          cause: rank,
          isLikely: isLikely || link === "points",
          depth: via?.depth,
          because: this.names.get(cause) ?? `${kind} ${name}`,
        };
  }

  private readonly podsOf = memoised((workload: Workload) => new Set(currentPods(workload)));
}

export const healthIn = memoised((snapshot: Snapshot) => new HealthIndex(snapshot));

const isSubject = ({ reference }: Workload, { subject }: Cause): boolean =>
  referenceKey(reference) === referenceKey(subject);

/** A lost node's containers stay "running" for ever, since nothing is left to report otherwise. */
function labelOfRunning(workload: Workload, cause: Cause): string {
  if (isSubject(workload, cause)) return cause.headline;
  return cause.subject.kind === "Node" ? "Last seen running" : "Running, and failing";
}

/** What only its controller knows: that Pods are missing, or that a Job has given up. */
function shortfallOf(workload: Workload): Health | undefined {
  const job = workload.controllers
    .filter(({ kind }) => kind === "Job")
    .sort((a, b) => (a.createdAt ?? "").localeCompare(b.createdAt ?? ""))
    .at(-1);
  const failure = job?.conditions.find(({ type, status }) => type === "Failed" && status === "True");
  if (failure)
    return {
      tone: "warn",
      label: /^\w{1,40}$/.test(failure.reason ?? "") ? `Job failed: ${failure.reason}` : "Job failed",
    };
  const ready = workload.pods.length > 0 || workload.controllers[0]?.current ? readinessOfWorkload(workload) : null;
  return ready && ready.count < ready.wanted
    ? { tone: "warn", label: ready.count > 0 ? "Not all ready" : "Not ready" }
    : undefined;
}

function withoutPods({ controllers: [top] }: Workload): Health {
  if (top?.desired === 0 && top.kind !== "DaemonSet") return { tone: "neutral", label: "Scaled to 0" };
  if (top?.current === 0) return { tone: top.desired ? "warn" : "neutral", label: "No Pods" };
  return { tone: "neutral", label: "No Pods in the dump" };
}
