import { cite } from "@/lib/model/evidence";
import { quoted } from "@/lib/util/text";
import { cause, referenceTo, type Rule } from "./rule";

const AUTOSCALER_FAILING = cause(
  "autoscaler-failing",
  "Autoscaler failing",
  "A HorizontalPodAutoscaler cannot get its metrics, or the workload that it scales.",
);

/** It is only likely, since the replicas that there are may be enough. */
export const autoscaling: Rule = {
  causes: [AUTOSCALER_FAILING],
  resource(graph, resource) {
    // Its other reasons for False are a pause between two steps, and a workload that someone scaled to zero.
    const failure = resource.conditions.find(
      ({ type, status, reason }) =>
        /^(AbleToScale|ScalingActive)$/.test(type) &&
        status === "False" &&
        /^(Failed|Invalid|Ambiguous)/.test(reason ?? ""),
    );
    const link = failure && resource.links().find(({ type }) => type === "scales");
    if (!failure || !link) return undefined;
    const isMissing = !graph.resolve(link) && graph.lists(link);
    return {
      cause: AUTOSCALER_FAILING,
      isProven: false,
      subject: referenceTo(resource),
      summary: `The autoscaler ${resource.name} cannot scale the ${link.kind} ${link.name}${isMissing ? ", which does not exist" : ""}: ${quoted(failure.message ?? failure.reason ?? "")}.`,
      fix:
        failure.type === "AbleToScale"
          ? "Correct its scaleTargetRef, or delete it if the workload is gone."
          : "Check that the metrics API answers (`kubectl top pods`), and that every container requests the resource that it scales by.",
      evidence: cite(resource, failure.at, link.at),
    };
  },
};
