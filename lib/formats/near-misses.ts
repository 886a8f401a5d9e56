import { isObject, valueAt, type JsonObject } from "@/lib/model/json";
import { Refusal } from "@/lib/model/refusal";
import { clip, listOf } from "@/lib/model/units";
import { criStateOf, parseEmbedded } from "./common";

const INSPECT = "`docker inspect --type container NAME`";
const INSPECT_ALL = "`docker inspect $(docker ps -aq)`";
const GET_POD = "`kubectl get pod NAME -o json`";
const CONTROLLERS =
  /^(Deployment|StatefulSet|DaemonSet|ReplicaSet|ReplicationController|Job|CronJob|workload controller)$/;

type Test = (has: (...keys: string[]) => boolean, document: JsonObject) => boolean;

const DOCUMENTS: [Test, string][] = [
  [
    (has) => has("Project", "Service", "State"),
    "This is the output of `docker compose ps`, which has no configuration. Run `docker inspect $(docker compose ps -aq)`.",
  ],
  [
    (has) => has("Names", "Command") || has("Names", "Image"),
    `This is the output of \`docker ps\`, which has no state or configuration. Run ${INSPECT_ALL}.`,
  ],
  [
    (has) => has("RepoTags") || has("RootFS") || has("ContainerConfig") || has("rootfs", "architecture"),
    `This describes an image, not a container. Find a container made from it with \`docker ps -a --filter ancestor=IMAGE\`, then run ${INSPECT}.`,
  ],
  [
    (has) => has("IPAM", "Driver") || has("network_interface", "driver"),
    `This describes a network, not a container. For its members, run \`docker inspect $(docker ps -aq --filter network=NETWORK)\`.`,
  ],
  [
    (has) => has("Mountpoint", "Driver"),
    `This describes a volume, not a container. For its users, run \`docker inspect $(docker ps -aq --filter volume=VOLUME)\`.`,
  ],
  [
    (_, document) => isObject(valueAt(document, "Spec", "TaskTemplate")),
    "This describes a swarm service, not a container. On a node that runs it, run `docker inspect $(docker ps -aq --filter label=com.docker.swarm.service.name=SERVICE)`.",
  ],
  [
    (has) => has("ServiceID", "DesiredState"),
    `This describes a swarm task, not its container. On the task's node, run ${INSPECT} with the id in Status.ContainerStatus.ContainerID.`,
  ],
  [
    (has) => has("InfraContainerID") || has("NumContainers"),
    "This describes a Podman pod, not its containers. Run `podman inspect $(podman ps -aq --filter pod=POD)`.",
  ],
  [
    (_, document) => criStateOf(document).startsWith("SANDBOX_"),
    "This is `crictl inspectp`, which describes a Pod's sandbox. Run `crictl inspect $(crictl ps -aq --pod POD_ID)`.",
  ],
  [
    (_, document) => valueAt(document, "status", "repoTags") !== undefined,
    "This is `crictl inspecti`, which describes an image. Run `crictl inspect CONTAINER_ID`.",
  ],
  [
    (has) => has("ociVersion", "bundle"),
    "This is `runc state`, which has no configuration. Use the config.json in the bundle folder that it names.",
  ],
  [
    (has, { services }) => has("services") && isObject(services),
    "This is a compose file, which says what should run. For what did run, use `docker inspect $(docker compose ps -aq)`.",
  ],
  [(has) => has("ServerVersion", "Driver"), `This is \`docker info\`, which describes the engine. Run ${INSPECT_ALL}.`],
  [(has) => has("Destination", "RW"), `This is only a container's list of mounts. Run ${INSPECT} without --format.`],
  [(has) => has("log", "stream"), `This is a container's log. Drop it together with the output of ${INSPECT}.`],
];

/** Names a document that is no container, and gives the command that makes the right thing. */
export function refuseDocument(document: JsonObject): Refusal {
  const keys = new Set(Object.keys(document).map((key) => key.toLowerCase()));
  const has = (...wanted: string[]): boolean => wanted.every((key) => keys.has(key.toLowerCase()));
  const refuse = (message: string): Refusal => new Refusal("not-a-container", message);
  if (typeof document.kind === "string") {
    const kind = clip(document.kind, 40);
    if (CONTROLLERS.test(kind))
      return refuse(
        `This is a Kubernetes ${kind}, a template for Pods with no container's state. Find one of its Pods with \`kubectl get pods\`, then run ${GET_POD}.`,
      );
    return refuse(`This is a Kubernetes ${kind}. Only Pods hold containers: run ${GET_POD}.`);
  }
  const known = DOCUMENTS.find(([test]) => test(has, document));
  if (known) return refuse(known[1]);
  const named = listOf(
    Object.keys(document).map((key) => clip(key, 30)),
    5,
  );
  return refuse(
    `This is not a container dump${named ? ` (its keys are ${named})` : ""}. Run ${INSPECT} or ${GET_POD}.`,
  );
}

export function refuseLoneEvents(): Refusal {
  return new Refusal(
    "not-a-container",
    `These are \`docker events\`, which have no configuration. Drop them together with the output of ${INSPECT_ALL}.`,
  );
}

/** This table passes for YAML, so it is looked for before any document is. */
export function refuseCrictlTable(text: string): Refusal | undefined {
  if (!/^ID: \w+\n(?:\w+: .*\n){0,3}State: CONTAINER_/m.test(text.slice(0, 2000))) return undefined;
  return new Refusal(
    "not-a-container",
    "This is `crictl inspect -o table`, which has no configuration. Run `crictl inspect -o json CONTAINER_ID`.",
  );
}

/** The same for a text in which no document was found. */
export function refuseText(whole: string): Refusal {
  const text = whole
    .slice(0, 100_000)
    .replace(/^```.*$/gm, "")
    .trim();
  if (text === "")
    return new Refusal("empty", `The input is empty. Run ${INSPECT} and check that it prints something.`);
  const missing = /no such (?:object|container)|\(NotFound\)/i.test(text);
  if (missing || /^(\[\s{0,200}\]|\{\s{0,200}\}|null)$/m.test(text)) {
    const cause = missing
      ? "The engine found no such container"
      : "This is an empty list: the command found no container";
    return new Refusal(
      "empty",
      `${cause}. It may have been removed, or be on another host. \`docker ps -a\` lists those that exist.`,
    );
  }
  if (/^CONTAINER( ID)? +IMAGE/m.test(text)) {
    return new Refusal(
      "not-a-container",
      `This is the table that \`docker ps\` prints, which has no configuration. Run ${INSPECT_ALL}.`,
    );
  }
  if (/^(NAMESPACE +)?NAME +READY +STATUS/m.test(text)) {
    return new Refusal("not-a-container", `This is the table that \`kubectl get pods\` prints. Run ${GET_POD}.`);
  }
  if (/0xc[0-9a-f]{6,}|map\[|<nil>|<no value>|^&?\[?\{[^"\s}'][^"]*$/m.test(text) && !/^\[?\{'/.test(text)) {
    return new Refusal(
      "unreadable",
      `This is what a Go template prints, not JSON. Run ${INSPECT} without --format, or with --format '{{json .}}'.`,
    );
  }
  if (startsLikeJson(text)) return refuseJsonWithoutObjects(text);
  if (/[\0-\x08\ufffd]/.test(text))
    return new Refusal("unreadable", `This is a binary file, not a container dump. Run ${INSPECT}.`);
  return new Refusal(
    "unreadable",
    `There is no JSON, YAML or \`kubectl describe\` output in this text. Run ${INSPECT} or ${GET_POD}.`,
  );
}

/** Logs start with digits and brackets too: `2026-01-02 …`, `[INFO] …`, `[12:00:01] …`. */
function startsLikeJson(text: string): boolean {
  return /^(?:\{|\[\s*(?:[[{"']|$))/.test(text) || parseEmbedded(text) !== undefined;
}

function refuseJsonWithoutObjects(text: string): Refusal {
  if (/^\[{100}/.test(text))
    return new Refusal("too-large", "The input is nested more than 100 levels deep, which no container dump is.");
  try {
    JSON.parse(text);
    return new Refusal("not-a-container", `This JSON holds no container. Run ${INSPECT} without --format.`);
  } catch {
    const before = text.slice(0, /^[\s[{]*/.exec(text)?.[0].length).split("\n");
    const place = `line ${before.length}, column ${(before.at(-1)?.length ?? 0) + 1}`;
    return new Refusal(
      "unreadable",
      `The JSON is broken at ${place}: a key in double quotes, and its value, were expected.`,
    );
  }
}
