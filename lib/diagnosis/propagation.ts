import type { Call } from "@/lib/graph/calls";
import { Graph } from "@/lib/graph/graph";
import type { Workload } from "@/lib/graph/workloads";
import { hasFailed, type Container } from "@/lib/model/container";
import { cite } from "@/lib/model/evidence";
import { referenceKey, type Pod } from "@/lib/model/resource";
import type { Citation } from "@/lib/model/source";
import type { Attempt, Issue, LoggedAttempt, Target } from "@/lib/rules/rule";
import { currentPods, fatalLineOf, isFailing, isWorking } from "@/lib/signals/current";
import { isAboutCall } from "@/lib/signals/logs";
import { groupBy } from "@/lib/util/group";
import { memoised } from "@/lib/util/lazy";
import { elapsed } from "@/lib/util/time";
import {
  callIssueOf,
  configuredAttemptsOf,
  firstIssue,
  loggedAttemptsOf,
  resourceIssuesIn,
  serviceIssueOf,
  targetOf,
} from "./checks";

/** How an issue bears on one workload. */
export interface AffectedWorkload {
  workload: Workload;
  /** What it calls, if the issue is not its own. */
  via: { name: string; depth: number; workload: Workload | undefined } | null;
  /** `logs`: its log names what it cannot reach. `points`: it fails, and is set to call it. `works`: it is up, and logs failed calls. */
  link: "direct" | "logs" | "points" | "works";
  containers: Container[];
  evidence: Citation[];
}

/** An issue that nothing upstream explains. */
export interface Root {
  issue: Issue;
  affected: Map<Workload, AffectedWorkload>;
}

/** What explains a workload's failure, and how many calls away that lies. */
interface Explanation {
  root: Root;
  depth: number;
  workload?: Workload;
}

const MAX_DEPTH = 50;
/** Replicas fail alike, but are caught at different moments, so a few are checked. */
const CHECKED_REPLICAS = 5;
/** A server drops its callers a moment before it ends. */
const SHUTDOWN_MS = 2000;

function first<Item, Answer>(items: Item[], ask: (item: Item) => Answer | undefined): Answer | undefined {
  for (const item of items) {
    const answer = ask(item);
    if (answer) return answer;
  }
  return undefined;
}

/** Runs the rules over a graph, and follows each failure along its calls to what explains it. It knows no rule by name. */
export class Propagation {
  private readonly roots = new Map<string, Root>();
  private readonly explanations = new Map<Workload, Explanation | undefined>();
  private readonly podIssues = new Map<Pod, Issue>();
  private depth = 0;

  constructor(private readonly graph: Graph) {}

  run(): Root[] {
    const { graph } = this;
    for (const issue of resourceIssuesIn(graph).values()) {
      if (!issue.needsCaller) this.rootOf(issue);
      for (const pod of issue.pods ?? []) this.podIssues.set(pod, issue);
    }
    for (const workload of graph.workloads) this.explain(workload);
    for (const workload of graph.workloads) if (!this.explanations.get(workload)) this.checkRunning(workload);
    return [...this.roots.values()];
  }

  private rootOf(issue: Issue): Root {
    const key = `${issue.cause.code} ${issue.key ?? referenceKey(issue.subject)}`;
    const root = this.roots.get(key) ?? { issue, affected: new Map() };
    if (issue.isProven && !root.issue.isProven) root.issue = issue;
    this.roots.set(key, root);
    return root;
  }

  private affect(root: Root, affected: AffectedWorkload): Explanation {
    const known = root.affected.get(affected.workload);
    if (known) known.containers.push(...affected.containers);
    else root.affected.set(affected.workload, { ...affected, containers: [...affected.containers] });
    return { root, depth: affected.via?.depth ?? 0, workload: affected.workload };
  }

  private own(issue: Issue, workload: Workload, containers: Container[]): Explanation {
    return this.affect(this.rootOf(issue), { workload, via: null, link: "direct", containers, evidence: [] });
  }

  private readonly workloadIssueOf = memoised((workload: Workload) =>
    firstIssue((rule) => rule.workload?.(this.graph, workload)),
  );

  /** Workloads that call each other in a ring find nothing in the one where the walk began. */
  private explain(workload: Workload): Explanation | undefined {
    if (this.explanations.has(workload) || this.depth > MAX_DEPTH) return this.explanations.get(workload);
    this.explanations.set(workload, undefined);
    this.depth++;
    const { graph } = this;
    const ofWorkload = this.workloadIssueOf(workload);
    const found = ofWorkload && !ofWorkload.isFallback ? [this.own(ofWorkload, workload, [])] : [];
    const containers = workload.pods.length > 0 ? [] : [...workload.containers];
    const current = new Set(currentPods(workload));
    for (const pod of workload.pods) {
      const issue =
        this.podIssues.get(pod) ??
        (current.has(pod) ? firstIssue((rule) => rule.pod?.(graph, workload, pod)) : undefined);
      if (issue) found.push(this.own(issue, workload, pod.containers));
      else if (current.has(pod)) containers.push(...pod.containers);
    }
    const failing = groupBy(
      containers.filter((container) => isFailing(graph, container)),
      (container) => container.workload?.name,
    );
    const results = [...failing.values()].map((replicas) => ({
      replicas,
      ...this.explainReplicas(workload, replicas),
    }));
    const podWide = first(results, ({ explanation }) =>
      explanation?.depth === 0 && explanation.root.issue.isPodWide ? explanation.root.issue : undefined,
    );
    for (const { replicas, explanation, fallback } of results) {
      if (explanation) found.push(explanation);
      else if (fallback) found.push(this.own(podWide ?? fallback, workload, replicas));
    }
    this.depth--;
    this.explanations.set(workload, found[0]);
    return found[0];
  }

  private explainReplicas(workload: Workload, replicas: Container[]): { explanation?: Explanation; fallback?: Issue } {
    const { graph } = this;
    const targets = replicas
      .toSorted((a, b) => Number(a.state.status === "running") - Number(b.state.status === "running"))
      .slice(0, CHECKED_REPLICAS)
      .map((container) => targetOf(graph, workload, container));
    const issue = firstIssue((rule) => first(targets, (target) => rule.container?.(graph, target)));
    if (issue && !issue.isFallback) return { explanation: this.own(issue, workload, replicas) };
    const explanation =
      first(targets, (target) => this.byLog(target, replicas)) ??
      first(targets, (target) => this.bySettings(target, replicas));
    return { explanation, fallback: issue };
  }

  private failedCallsOf(target: Target): LoggedAttempt[] {
    return loggedAttemptsOf(this.graph, target).filter(({ signal }) => isAboutCall(signal));
  }

  private byLog(target: Target, replicas: Container[]): Explanation | undefined {
    return first(
      this.failedCallsOf(target),
      (attempt) => this.follow(attempt, "logs", replicas) ?? this.checkCall(attempt, replicas),
    );
  }

  private bySettings(target: Target, replicas: Container[]): Explanation | undefined {
    const { container } = target;
    // A program that says why it died, and names no call, did not die of what it calls.
    if (container.state.status !== "running" && fatalLineOf(container) && this.failedCallsOf(target).length === 0)
      return undefined;
    const attempts = configuredAttemptsOf(this.graph, target);
    return (
      first(attempts, (attempt) => (wasStoppedAfter(attempt) ? undefined : this.follow(attempt, "points", replicas))) ??
      first(attempts, (attempt) => this.checkCall(attempt, replicas))
    );
  }

  /** A workload that is up may still log failures, or be set to call what is not there. */
  private checkRunning(workload: Workload): void {
    const { graph } = this;
    const fallback = this.workloadIssueOf(workload);
    if (fallback) this.own(fallback, workload, []);
    const containers =
      currentPods(workload)[0]?.containers ?? (workload.pods.length > 0 ? [] : workload.containers.slice(0, 1));
    for (const container of containers.filter(({ state }) => state.status === "running")) {
      const target = targetOf(graph, workload, container);
      const failed = this.failedCallsOf(target);
      const explained = failed.filter(
        (attempt) =>
          this.follow(attempt, "works", []) ??
          (attempt.isFailing && attempt.call?.setting && this.checkCall(attempt, [container])),
      );
      // Only Services say which names and ports there are.
      if (graph.all("Service").length === 0 && failed.length === 0) continue;
      for (const attempt of configuredAttemptsOf(graph, target)) {
        const { host, port, target: callee } = attempt.call;
        const ofService = callee && serviceIssueOf(graph, callee, port);
        if (ofService) this.rootOf(ofService);
        else if (!explained.some(({ call, isFailing }) => isFailing && call?.host === host))
          this.checkCall({ ...attempt, isFailing: false }, [container]);
      }
    }
  }

  private checkCall({ call, ...attempt }: LoggedAttempt, containers: Container[]): Explanation | undefined {
    const issue = call && callIssueOf(this.graph, { ...attempt, call });
    return issue && !issue.isRisk ? this.own(issue, attempt.workload, containers) : undefined;
  }

  /** Lists the caller under whatever is wrong at the far end of a call. */
  private follow(
    attempt: LoggedAttempt,
    link: AffectedWorkload["link"],
    containers: Container[],
  ): Explanation | undefined {
    const { workload, container, call, signal } = attempt;
    const callee = call?.target;
    if (callee?.workloads.length === 1 && callee.workloads[0] === workload) return undefined;
    // A Service's name resolves whether or not anything stands behind it.
    if (signal?.id === "unknown-host" && callee?.service && !callee.service.isHeadless) return undefined;
    const issue = firstIssue((rule) => rule.callee?.(this.graph, attempt));
    const upstream =
      (call && !issue?.isProven ? this.failureBehind(call) : undefined) ?? (issue && this.ofCallee(issue));
    if (!upstream) return undefined;
    const { root, depth } = upstream;
    const { provenBy } = root.issue;
    if (depth === 0 && (provenBy === "failure" || (provenBy && signal))) root.issue = { ...root.issue, isProven: true };
    const via = { name: callee?.name ?? root.issue.subject.name, depth: depth + 1, workload: upstream.workload };
    return this.affect(root, {
      workload,
      via,
      link,
      containers,
      evidence: [...cite(container, signal?.at), ...(call?.evidence ?? [])],
    });
  }

  private ofCallee(issue: Issue): Explanation | undefined {
    const { workload } = issue;
    if (!workload) return undefined;
    const isUp = workload.containers.some(({ state }) => state.status === "running");
    const explanation = this.own(issue, workload, isUp ? [] : workload.containers);
    this.explanations.set(workload, this.explanations.get(workload) ?? explanation);
    return explanation;
  }

  private failureBehind({ target: callee, port }: Call): Explanation | undefined {
    const ofService = callee && serviceIssueOf(this.graph, callee, port);
    if (ofService) return { root: this.rootOf(ofService), depth: 0 };
    // While one replica serves, its callers have no reason to fail. That is so in a rollout that is stuck.
    return first(callee?.workloads ?? [], (workload) => (this.serves(workload) ? undefined : this.explain(workload)));
  }

  private readonly serves = memoised((workload: Workload): boolean => {
    const works = (container: Container): boolean => isWorking(this.graph, container);
    if (workload.pods.length === 0) return workload.containers.some(works);
    return currentPods(workload).some(
      (pod) =>
        !this.podIssues.has(pod) && pod.containers.every((each) => each.workload?.role === "init" || works(each)),
    );
  });
}

/** Whether the caller had ended before its callee stopped cleanly, which then cannot be why. */
function wasStoppedAfter({ call: { target: callee }, container: { state: caller } }: Attempt): boolean {
  if (!callee || callee.service || caller.status !== "exited") return false;
  const stoppedLater = ({ state }: Container): boolean =>
    state.status === "exited" && !hasFailed(state) && (elapsed(caller.finishedAt, state.finishedAt) ?? 0) > SHUTDOWN_MS;
  return callee.workloads.every(({ containers }) => containers.length > 0 && containers.every(stoppedLater));
}
