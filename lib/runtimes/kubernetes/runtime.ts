import { isObject, member, type JsonObject } from "@/lib/util/json";
import { clip } from "@/lib/util/units";
import { asFragment, itemsOf } from "../common/fragments";
import type { Runtime } from "../runtime";
import { describedDocuments } from "./describe/read";
import { firstDescribeOffset } from "./describe/start";
import { upgradeDescribedPod } from "./describe/upgrade";
import { kubernetesPod } from "./pod/read";
import { kubectlStep } from "./steps";

export const GET_POD = "`kubectl get pod NAME -o json`";
const CONTROLLERS =
  /^(Deployment|StatefulSet|DaemonSet|ReplicaSet|ReplicationController|Job|CronJob|workload controller)$/;

function podAround(part: JsonObject): JsonObject | undefined {
  if (Array.isArray(part.containerStatuses)) return { status: part };
  return typeof part.name === "string" && "ready" in part && isObject(part.state)
    ? { status: { containerStatuses: [part] } }
    : undefined;
}

export const kubernetes: Runtime = {
  formats: [kubernetesPod],
  recognisers: [(found) => itemsOf(found, "items"), (found) => asFragment(found, podAround(found.document))],
  yamlStart:
    /(?:apiVersion|kind):\s{1,20}["\u201c]?[\w./]+["\u201d]?|(?:metadata|spec|status|items|containerStatuses):/,
  textReader: { start: firstDescribeOffset, read: describedDocuments },
  refuseDocument({ kind }) {
    if (typeof kind !== "string") return undefined;
    return CONTROLLERS.test(kind)
      ? `This is a Kubernetes ${kind}, a template for Pods with no container's state. Find one of its Pods with \`kubectl get pods\`, then run ${GET_POD}.`
      : `This is a Kubernetes ${clip(kind, 40)}. Only Pods hold containers: run ${GET_POD}.`;
  },
  nearMisses: [
    {
      pattern: /^(NAMESPACE +)?NAME +READY +STATUS/m,
      code: "not-a-container",
      message: `This is the table that \`kubectl get pods\` prints. Run ${GET_POD}.`,
    },
  ],
  upgrades: { 1: upgradeDescribedPod },
  orchestratorStep: kubectlStep,
  relations: ({ resources }) =>
    resources.flatMap((pod) =>
      pod.containers.map((to) => ({
        from: pod,
        to,
        type: "owns",
        evidence: [{ source: to.source, at: to.at.name ?? "/0" }],
      })),
    ),
  secretPlaces: {
    namingKeys: ["key", "secret", "imagePullSecrets"],
    freeForm: ["labels", "annotations"],
    envLists: ["env"],
    leads: { args: "command" },
    imageKeys: ["image"],
    names: ({ metadata }) => [member(metadata, "name"), member(metadata, "namespace")],
  },
};
