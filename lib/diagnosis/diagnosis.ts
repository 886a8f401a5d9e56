import { displayName, type Container } from "@/lib/model/container";
import { referenceKey, type Pod, type Service } from "@/lib/model/resource";
import type { Citation } from "@/lib/model/source";
import { groupBy } from "@/lib/util/group";
import { memoised } from "@/lib/util/lazy";
import { isAboutCall, type LogSignal } from "@/lib/signals/logs";
import { Calls, callsIn, type Call, type Callee } from "@/lib/graph/calls";
import { cite, type Issue, type Target } from "@/lib/rules/rule";
import { currentPods, recentSignals, isFailing, isStarting, isWorking, lastSignals } from "@/lib/signals/current";
import { addressFault, credentialsFault, unaddressedRefusal } from "@/lib/rules/addresses";
import { admissionFault, unservedFault } from "@/lib/rules/admission";
import {
  loopbackListener,
  saturatedFault,
  saturatedWorkload,
  stoppedFault,
  unreachableFault,
  wasStoppedAfter,
} from "@/lib/rules/dependencies";
import { imageFault } from "@/lib/rules/images";
import { loggedFault } from "@/lib/rules/logged";
import { nodeFault, nodeFaultSeenBy, runtimeWarning } from "@/lib/rules/nodes";
import { earlyProbe, wrongProbe } from "@/lib/rules/probes";
import { endedPod, fatalLineOf, outOfMemory, programFault } from "@/lib/rules/program";
import { schedulingFault } from "@/lib/rules/scheduling";
import { serviceFault, type ServiceFault } from "@/lib/rules/services";
import { podSetupFault, startFault } from "@/lib/rules/setup";
import type { Graph } from "@/lib/graph/graph";
import type { Workload } from "@/lib/graph/workloads";

/** A workload that suffers from a fault. */
export interface Victim {
  workload: Workload;
  /** What it calls, if the fault is not its own. */
  via: { name: string; depth: number; workload: Workload | undefined } | null;
  /** `logs`: its log names what it cannot reach. `points`: it fails, and is set to call it. `complains`: it looks well. */
  link: "direct" | "logs" | "points" | "complains";
  containers: Container[];
  evidence: Citation[];
}

export interface Case {
  issue: Issue;
  victims: Map<Workload, Victim>;
}

interface Blame {
  found: Case;
  depth: number;
  workload?: Workload;
}

type Rule = (graph: Graph, target_: Target) => Issue | undefined;

const OWN_RULES: Rule[] = [endedPod, imageFault, startFault, outOfMemory, loggedFault];
const MAX_DEPTH = 50;

/** The last signal about each of a few addresses. */
const distinct = (signals: LogSignal[]): LogSignal[] =>
  [...groupBy(signals, ({ kind, host, port }) => `${kind} ${host}:${port}`).values()]
    .slice(0, 10)
    .map(([last]) => last);

/** Finds the faults of a graph, and who suffers from each. A workload is looked at after what it calls. */
export class Diagnosis {
  private readonly cases = new Map<string, Case>();
  private readonly blames = new Map<Workload, Blame | undefined>();
  private readonly serviceFaults = new Map<Service, ServiceFault>();
  private readonly calls: Calls;
  private depth = 0;

  constructor(private readonly graph: Graph) {
    this.calls = callsIn(graph);
  }

  run(): Case[] {
    const { graph } = this;
    for (const issue of graph.all("Node").flatMap((node) => nodeFault(node) ?? runtimeWarning(graph, node) ?? []))
      this.open(issue);
    for (const issue of graph.all("Service").flatMap((service) => serviceFault(graph, service) ?? [])) {
      this.serviceFaults.set(issue.service, issue);
      if (issue.standsAlone) this.open(issue);
    }
    for (const workload of graph.workloads) this.examine(workload);
    for (const workload of graph.workloads) if (!this.blames.get(workload)) this.listenTo(workload);
    return [...this.cases.values()];
  }

  private open(issue: Issue): Case {
    const key = `${issue.code} ${issue.key ?? referenceKey(issue.subject)}`;
    const found = this.cases.get(key) ?? { issue, victims: new Map() };
    if (issue.isProven && !found.issue.isProven) found.issue = issue;
    this.cases.set(key, found);
    return found;
  }

  private suffer(found: Case, victim: Victim): Blame {
    const known = found.victims.get(victim.workload);
    if (known) known.containers.push(...victim.containers);
    else found.victims.set(victim.workload, { ...victim, containers: [...victim.containers] });
    return { found, depth: victim.via?.depth ?? 0, workload: victim.workload };
  }

  private own(issue: Issue, workload: Workload, containers: Container[]): Blame {
    return this.suffer(this.open(issue), { workload, via: null, link: "direct", containers, evidence: [] });
  }

  /** What a workload suffers from. Units that call each other in a ring find nothing in the one where the walk began. */
  private examine(workload: Workload): Blame | undefined {
    if (this.blames.has(workload) || this.depth > MAX_DEPTH) return this.blames.get(workload);
    this.blames.set(workload, undefined);
    this.depth++;
    const { graph } = this;
    const blames: Blame[] = [];
    const refused = admissionFault(graph, workload);
    if (refused) blames.push(this.own(refused, workload, []));
    const containers = workload.pods.length > 0 ? [] : [...workload.containers];
    const waiting = new Map<string, Issue | undefined>();
    for (const pod of workload.pods) {
      const issue = this.lostNode(pod);
      if (issue) blames.push(this.own(issue, workload, pod.containers));
    }
    for (const pod of currentPods(workload).filter((each) => !this.lostNode(each))) {
      const revision = pod.owner?.name ?? pod.name;
      const isUnscheduled =
        pod.phase === "Pending" &&
        !pod.node &&
        pod.containers.every(({ state }) => !state.waiting && state.restartCount === null);
      if (isUnscheduled && (!waiting.has(revision) || workload.reference.kind === "StatefulSet"))
        waiting.set(revision, schedulingFault(graph, workload, pod));
      const issue = isUnscheduled
        ? waiting.get(revision)
        : (nodeFaultSeenBy(graph, pod) ?? podSetupFault(graph, workload, pod));
      if (issue) blames.push(this.own(issue, workload, pod.containers));
      else if (!isUnscheduled) containers.push(...pod.containers);
    }
    const ill = containers.filter((container) => isFailing(graph, container));
    const results = [...groupBy(ill, ({ workload }) => workload?.name).values()].map((replicas) =>
      this.diagnose(workload, replicas),
    );
    // The containers of a Pod share its resolver.
    const dns = results.find(({ blame }) => blame?.found.issue.code === "dns-failure" && blame.depth === 0)?.blame
      ?.found.issue;
    for (const { blame, target_, replicas } of results) {
      if (blame) blames.push(blame);
      else if (!replicas.every((replica) => isStarting(graph, replica)))
        blames.push(this.own(dns ?? programFault(graph, target_), workload, replicas));
    }
    this.depth--;
    this.blames.set(workload, blames[0]);
    return blames[0];
  }

  /** A node under pressure still runs its Pods, all but those that it has evicted. */
  private lostNode(pod: Pod): Issue | undefined {
    const node = this.graph.find("Node", null, pod.node);
    const isReady = node?.conditions.some(({ type, status }) => type === "Ready" && status === "True");
    return node && pod.phase !== "Succeeded" && (!isReady || pod.phase === "Failed") ? nodeFault(node) : undefined;
  }

  private target_(workload: Workload, container: Container): Target {
    const hasSiblings =
      (this.graph.podOf(container)?.containers.length ?? 1) > 1 && displayName(container) !== workload.name;
    return { workload, container, name: hasSiblings ? `${workload.name} (container ${displayName(container)})` : workload.name };
  }

  /** Replicas fail alike, but are caught at different moments, so a few are asked. */
  private diagnose(
    workload: Workload,
    replicas: [Container, ...Container[]],
  ): { blame: Blame | undefined; target_: Target; replicas: Container[] } {
    const { graph } = this;
    const patients = replicas
      .toSorted((a, b) => Number(a.state.status === "running") - Number(b.state.status === "running"))
      .slice(0, 5)
      .map((container) => this.target_(workload, container));
    const first = <Answer>(ask: (target_: Target) => Answer | undefined): Answer | undefined =>
      patients.reduce<Answer | undefined>((answer, target_) => answer ?? ask(target_), undefined);
    const own = (issue: Issue | undefined): Blame | undefined => issue && this.own(issue, workload, replicas);
    const byRule = (rule: Rule): Issue | undefined => first((target_) => rule(graph, target_));
    const probe = byRule(wrongProbe);
    const blame =
      own(OWN_RULES.reduce<Issue | undefined>((issue, rule) => issue ?? byRule(rule), undefined)) ??
      own(probe?.isProven ? probe : undefined) ??
      first((target_) => this.byLog(target_, replicas)) ??
      first((target_) => this.bySettings(target_, replicas)) ??
      own(probe ?? byRule(earlyProbe) ?? first((target_) => unreachableFault(this.calls, target_)));
    return { blame, target_: patients[0] ?? this.target_(workload, replicas[0]), replicas };
  }

  private byLog(target_: Target, containers: Container[]): Blame | undefined {
    const { workload, container } = target_;
    const signals = lastSignals(container);
    const [last] = signals;
    if (last?.kind === "credentials") return this.own(credentialsFault(target_, last), workload, containers);
    const failed = signals.filter(isAboutCall);
    for (const signal of distinct(failed)) {
      const call = this.calls.behind(container, signal);
      const blame = this.follow(target_, call, signal, "logs", containers);
      if (blame) return blame;
      const issue = call && addressFault(this.graph, { ...target_, call, signal, isFailing: true });
      if (issue) return this.own(issue, workload, containers);
    }
    return undefined;
  }

  private bySettings(target_: Target, containers: Container[]): Blame | undefined {
    const { workload, container } = target_;
    const signal = lastSignals(container).find(isAboutCall);
    // A program that says why it died, and names no call, did not die of what it calls.
    if (!signal && container.state.status !== "running" && fatalLineOf(container)) return undefined;
    const calls = this.calls.of(container);
    for (const call of calls.filter(({ target }) => !wasStoppedAfter(target, container))) {
      const blame = this.follow(target_, call, undefined, "points", containers);
      if (blame) return blame;
    }
    const faults = calls.flatMap((call) => addressFault(this.graph, { ...target_, call, isFailing: true }) ?? []);
    const issue =
      faults[0] ??
      (signal?.kind === "refused" && !signal.host
        ? unaddressedRefusal(this.graph, this.calls, target_, signal)
        : undefined);
    return issue && this.own(issue, workload, containers);
  }

  /** A workload that looks well may still log failures, or be set to call what is not there. */
  private listenTo(workload: Workload): void {
    const containers = currentPods(workload)[0]?.containers ?? (workload.pods.length > 0 ? [] : workload.containers.slice(0, 1));
    const unserved = unservedFault(this.graph, workload);
    if (unserved) this.own(unserved, workload, []);
    for (const container of containers.filter(({ state }) => state.status === "running")) {
      const target_ = this.target_(workload, container);
      const signals = recentSignals(this.graph, container).filter(isAboutCall);
      for (const signal of distinct(signals))
        this.follow(target_, this.calls.behind(container, signal), signal, "complains", []);
      if (this.graph.all("Service").length === 0 && signals.length === 0) continue;
      for (const call of this.calls.of(container)) {
        const signal = signals.find((each) => this.calls.behind(container, each)?.host === call.host);
        const isRepeated =
          signal !== undefined &&
          signal.fromEnd < 3 &&
          signals.length > 2 &&
          !(call.target && this.downOf(call.target, call));
        const issue = addressFault(this.graph, {
          ...target_,
          call,
          signal: isRepeated ? signal : undefined,
          isFailing: isRepeated,
        });
        if (issue) this.own(issue, workload, [container]);
      }
    }
  }

  /** Makes the caller a victim of whatever is wrong with what it calls. */
  private follow(
    { workload, container }: Target,
    call: Call | undefined,
    signal: LogSignal | undefined,
    link: Victim["link"],
    containers: Container[],
  ): Blame | undefined {
    const target = call?.target;
    if (target?.workloads.includes(workload) && target.workloads.length === 1) return undefined;
    const full = signal?.kind === "saturated" ? this.saturated(workload, container, signal, target) : undefined;
    // A Service's name resolves whether or not anything stands behind it.
    const isBesideThePoint = signal?.kind === "unknown-host" && target?.service && !target.service.isHeadless;
    const blame =
      full ??
      (call && target && !isBesideThePoint
        ? (this.downOf(target, call) ?? (signal?.kind === "refused" ? this.deaf(target, call) : undefined))
        : undefined);
    if (!blame) return undefined;
    const { issue } = blame.found;
    if (
      blame.depth === 0 &&
      (issue.service || issue.code === "stopped") &&
      (signal || issue.code === "service-selects-nothing")
    )
      blame.found.issue = { ...issue, isProven: true };
    const via = { name: target?.name ?? issue.subject.name, depth: blame.depth + 1, workload: blame.workload };
    return this.suffer(blame.found, {
      workload,
      via,
      link,
      containers,
      evidence: [...cite(container, signal?.at), ...(call?.evidence ?? [])],
    });
  }

  private saturated(
    caller: Workload,
    container: Container,
    signal: LogSignal,
    target: Callee | undefined,
  ): Blame | undefined {
    const witness = target ? undefined : saturatedWorkload(this.graph, caller.reference.namespace);
    const called = this.calls.of(container).flatMap((call) => call.target?.workloads ?? []);
    const server = target?.workloads[0] ?? witness?.workload ?? (new Set(called).size === 1 ? called[0] : undefined);
    if (!server || server === caller) return undefined;
    const issue = saturatedFault(server, container, signal, Boolean(target ?? witness));
    if (witness) issue.evidence.push(...cite(witness.container, witness.at));
    const blame = this.own(issue, server, []);
    this.blames.set(server, blame);
    return blame;
  }

  private deaf({ workloads: [workload] }: Callee, call: Call): Blame | undefined {
    const issue = workload && loopbackListener(workload, call);
    return issue && this.own(issue, workload, []);
  }

  private downOf({ service, workloads }: Callee, call: Call): Blame | undefined {
    const ofService = service && this.serviceFaults.get(service);
    if (ofService && (!ofService.ports || !call.port || ofService.ports.includes(call.port)))
      return { found: this.open(ofService), depth: 0 };
    for (const workload of workloads) {
      const blame = this.examine(workload);
      // While one replica serves, its callers have no reason to fail. That is so in a rollout that is stuck.
      if (blame && !this.serves(workload)) return blame;
      const stopped = blame || call.isOrdering ? undefined : stoppedFault(workload);
      if (stopped && workloads.length === 1) return this.own(stopped, workload, workload.containers);
    }
    return undefined;
  }

  private readonly serves = memoised((workload: Workload): boolean => {
    if (workload.pods.length === 0) return workload.containers.some((each) => isWorking(this.graph, each));
    return currentPods(workload).some(
      (pod) =>
        !this.lostNode(pod) &&
        pod.containers.every((each) => each.workload?.role === "init" || isWorking(this.graph, each)),
    );
  });
}
