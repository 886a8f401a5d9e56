import { callsIn, CLUSTER_SUFFIX, type Call } from "@/lib/graph/calls";
import { Graph } from "@/lib/graph/graph";
import { isLoopback } from "@/lib/graph/services/service";
import { cite } from "@/lib/model/evidence";
import { currentSignals } from "@/lib/signals/current";
import { isAboutCall, type LogSignal } from "@/lib/signals/logs";
import { unique } from "@/lib/util/group";
import { listOf, quoted } from "@/lib/util/text";
import { ADDRESS_WRONG_PORT } from "./addresses";
import { cause, type Issue, type Rule, type Target } from "./rule";

const DEPENDENCY_UNREACHABLE = cause(
  "dependency-unreachable",
  "Dependency unreachable",
  "A program fails to reach an address that is not in the dump.",
);

/** A failed call to something that the dump does not show. */
export const unreachable: Rule = { causes: [DEPENDENCY_UNREACHABLE], container: unreachableIssue };

function unreachableIssue(graph: Graph, target: Target): Issue | undefined {
  const { workload, container, name } = target;
  const signal = currentSignals(graph, container).find(isAboutCall);
  if (!signal || signal.isWarning) return undefined;
  if (signal.host && callsIn(graph).resolve(container, signal.host)) return undefined;
  const call = callsIn(graph).behind(container, signal);
  if (!call) return signal.id === "refused" ? unaddressedRefusal(graph, target, signal) : undefined;
  if (call.target || isLoopback(call.host)) return undefined;
  const address = `${call.host}${call.port ? `:${call.port}` : ""}`;
  return {
    cause: DEPENDENCY_UNREACHABLE,
    isProven: false,
    isFallback: true,
    subject: workload.reference,
    key: address,
    names: call.names,
    quoted: signal.at,
    summary: `${name} cannot reach ${address}${call.setting ? ` (${call.setting})` : ""}, which is not in the dump. Its log says ${quoted(signal.text, 200)}.`,
    fix: `Check that ${call.host} is up, and that routes and firewalls let this network reach it.`,
    evidence: [...cite(container, signal.at), ...call.evidence],
  };
}

/**
 * A refusal means that the host is there and the port is closed. If the line names no address, all that the dump shows
 * is working, and no setting points outside it, the port is probably wrong in a setting that the dump does not show.
 */
function unaddressedRefusal(graph: Graph, { workload, container, name }: Target, signal: LogSignal): Issue | undefined {
  const { namespace } = workload.reference;
  const secrets = unique(
    [...container.envFrom, ...(container.env ?? []).flatMap(({ ref }) => ref ?? [])].flatMap((from) =>
      from.kind === "Secret" ? from.name : [],
    ),
  );
  const isOutside = ({ host, target }: Call): boolean =>
    !target && !isLoopback(host) && !CLUSTER_SUFFIX.test(host) && host.includes(".");
  if (
    secrets.length === 0 ||
    !graph.lists({ kind: "Service", namespace }) ||
    callsIn(graph).of(container).some(isOutside)
  )
    return undefined;
  const servers = graph.workloads.filter(
    (other) => other !== workload && other.reference.namespace === namespace && graph.servicesOf(other).length > 0,
  );
  if (servers.length === 0 || !servers.every(({ containers }) => containers.some(({ state }) => state.ready)))
    return undefined;
  return {
    cause: ADDRESS_WRONG_PORT,
    isProven: false,
    isFallback: true,
    subject: workload.reference,
    quoted: signal.at,
    summary: `${name} is refused a connection, and the other workloads of its namespace are up, so it probably calls a port that is closed. Its log names no address: ${quoted(signal.text, 160)}.`,
    fix: `Compare the host and port in the Secret ${listOf(secrets)} with the Service that it should reach. If that is outside the namespace, check that it is up.`,
    evidence: cite(container, signal.at),
  };
}
