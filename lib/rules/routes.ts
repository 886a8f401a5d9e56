import type { Graph } from "@/lib/graph/graph";
import { nearest } from "@/lib/graph/spelling";
import { cite } from "@/lib/model/evidence";
import type { Link, Resource } from "@/lib/model/resource";
import { unique } from "@/lib/util/group";
import { listOf } from "@/lib/util/text";
import { cause, kubectl, referenceTo, type Issue, type Rule } from "./rule";

const BACKEND_MISSING = cause(
  "backend-missing",
  "Backend missing",
  "An Ingress routes to a Service, or to a port of one, that does not exist.",
);

const MAX_NAMED = 5;

/** It is only likely, since a dump does not show whether anybody uses the route. */
export const routes: Rule = {
  causes: [BACKEND_MISSING],
  resource(graph, resource) {
    if (resource.kind === "Pod") return undefined;
    const broken = resource
      .links()
      .flatMap((link) => (link.type === "routes-to" && routeIssue(graph, resource, link)) || []);
    const [first] = broken;
    const all = (part: "summary" | "fix"): string =>
      unique(broken.map((issue) => issue[part]))
        .slice(0, MAX_NAMED)
        .join(" ");
    return (
      first && {
        ...first,
        summary: all("summary"),
        fix: all("fix"),
        evidence: broken.flatMap(({ evidence }) => evidence),
      }
    );
  },
};

function routeIssue(graph: Graph, from: Resource, link: Link): Issue | undefined {
  const { namespace, name, port } = link;
  const service = graph.find("Service", namespace, name);
  const issue = { cause: BACKEND_MISSING, isProven: false, subject: referenceTo(from), evidence: cite(from, link.at) };
  const edit = kubectl(from.namespace, `edit ${from.kind.toLowerCase()}`, from.name);
  if (!service) {
    if (!graph.lists(link)) return undefined;
    const meant = nearest(
      name,
      graph.all("Service").filter((other) => other.namespace === namespace),
      (other) => other.name,
    );
    return {
      ...issue,
      summary: `The ${from.kind} ${from.name} routes to the Service ${name}, which does not exist${meant ? `; the nearest is ${meant.name}` : ""}.`,
      fix: `Create that Service, or correct the backend with ${edit}.`,
    };
  }
  // An alias of an outside name need not list its ports.
  if (!port || service.externalName || service.ports.some((each) => port === each.name || Number(port) === each.port))
    return undefined;
  const ports = service.ports.map((each) => `${each.port}${each.name ? ` (${each.name})` : ""}`);
  return {
    ...issue,
    summary: `The ${from.kind} ${from.name} routes to port ${port} of the Service ${name}, which has ${ports.length > 0 ? `only ${listOf(ports)}` : "no ports"}.`,
    fix: `Set the backend's port to one of the Service's with ${edit}.`,
    evidence: [...issue.evidence, ...cite(service, service.at.ports)],
  };
}
