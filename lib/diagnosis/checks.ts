import { callsIn, type Callee } from "@/lib/graph/calls";
import { Graph } from "@/lib/graph/graph";
import type { Workload } from "@/lib/graph/workloads";
import { displayName, type Container } from "@/lib/model/container";
import type { Resource } from "@/lib/model/resource";
import type { Attempt, Issue, LoggedAttempt, Rule, Target } from "@/lib/rules/rule";
import { RULES } from "@/lib/rules/rules";
import { currentSignals, isFailing } from "@/lib/signals/current";
import { isAboutCall, type LogSignal } from "@/lib/signals/logs";
import { groupBy } from "@/lib/util/group";
import { memoised } from "@/lib/util/lazy";

// Asks the rules. The causes and the map both ask here, so they get one answer.

/** The first issue that is no fallback, or else the first fallback. */
export function firstIssue(check: (rule: Rule) => Issue | undefined): Issue | undefined {
  let fallback: Issue | undefined;
  for (const rule of RULES) {
    const issue = check(rule);
    if (issue && !issue.isFallback) return issue;
    fallback ??= issue;
  }
  return fallback;
}

const RESOURCE_RULES = RULES.filter((rule) => "resource" in rule);

export const resourceIssuesIn = memoised((graph: Graph) => {
  const issues = new Map<Resource, Issue>();
  for (const resource of graph.scope.resources)
    for (const rule of RESOURCE_RULES) {
      const issue = issues.has(resource) ? undefined : rule.resource?.(graph, resource);
      if (issue) issues.set(resource, issue);
    }
  return issues;
});

/** That of the Service which a call goes through. */
export function serviceIssueOf(graph: Graph, { service }: Callee, port?: number | null): Issue | undefined {
  const issue = service && resourceIssuesIn(graph).get(service);
  return issue?.ports && port && !issue.ports.includes(port) ? undefined : issue;
}

/** A log line proves nothing where the caller goes on working. */
export const callIssueOf = (graph: Graph, attempt: Attempt): Issue | undefined =>
  firstIssue((rule) => rule.call?.(graph, attempt.isFailing ? attempt : { ...attempt, signal: undefined }));

export function targetOf(graph: Graph, workload: Workload, container: Container): Target {
  const hasSiblings = (graph.podOf(container)?.containers.length ?? 1) > 1 && displayName(container) !== workload.name;
  return {
    workload,
    container,
    name: hasSiblings ? `${workload.name} (container ${displayName(container)})` : workload.name,
  };
}

const MAX_LOGGED_CALLS = 10;

/** The calls that its log shows failing, each by its last line. */
export function loggedAttemptsOf(graph: Graph, target: Target): (LoggedAttempt & { signal: LogSignal })[] {
  const signals = currentSignals(graph, target.container).filter(
    (signal) => isAboutCall(signal) || signal.id === "credentials",
  );
  const hasFailed = signals.length > 0 && isFailing(graph, target.container);
  return [...groupBy(signals, ({ id, host, port }) => `${id} ${host}:${port}`).values()]
    .slice(0, MAX_LOGGED_CALLS)
    .map((alike) => {
      const [signal] = alike;
      const call = callsIn(graph).behind(target.container, signal);
      // Programs that work often fail a call or two while their neighbours start.
      return { ...target, call, signal, isFailing: hasFailed || (alike.length > 2 && signal.fromEnd < 3) };
    });
}

export function configuredAttemptsOf(graph: Graph, target: Target): Attempt[] {
  const hasFailed = isFailing(graph, target.container);
  return callsIn(graph)
    .of(target.container)
    .map((call) => ({ ...target, call, isFailing: hasFailed }));
}
