import { unique } from "@/lib/util/group";
import { listOf } from "@/lib/util/text";
import { quoted } from "@/lib/views/verdict/judgement";
import { cite, type Issue, type Target } from "./rule";
import type { Graph } from "@/lib/graph/graph";

const PULL_FAILED = /^(ErrImagePull|ImagePullBackOff|InvalidImageName|ErrImageNeverPull|RegistryUnavailable)$/;
const UNREACHABLE =
  /no such host|server misbehaving|i\/o timeout|connection (refused|reset)|no route to host|network is unreachable|name resolution|deadline exceeded|handshake timeout|x509|HTTP response to HTTPS|Client\.Timeout|\b50[234]\b|: EOF/i;
const REFUSED =
  /unauthorized|\b40[13]\b|forbidden|denied|failed to authorize|authorization failed|no basic auth|authentication required|toomanyrequests|\b429\b/i;
const NOT_FOUND = /not ?found|manifest unknown|name unknown|\b404\b/i;

function registryOf(image: string): string {
  const [first = "", ...rest] = image.split("/");
  return rest.length > 0 && /[.:]|^localhost$/.test(first) ? first : "docker.io";
}

export function imageFault(graph: Graph, { workload, container, name }: Target): Issue | undefined {
  const { state, events, at } = container;
  const reason = state.waiting?.reason ?? "";
  if (!PULL_FAILED.test(reason)) return undefined;
  const image = container.image ?? "its image";
  const event = graph.latest(events, /^(Failed|InspectFailed)$/, /^Failed to (pull|apply)/);
  const message = event?.message ?? state.waiting?.message ?? "";
  // The image's own name may hold any of the words that are looked for.
  const answer = message.replaceAll(image, "");
  const said = quoted(
    message
      .split(/: (?=\S)/)
      .slice(-3)
      .join(": "),
    200,
  );
  const registry = registryOf(image);
  const working = unique(
    workload.containers
      .filter((other) => other.name === container.name && other.state.status === "running")
      .flatMap((other) => other.image ?? []),
  ).filter((other) => other !== image);
  const before = working.length > 0 ? ` Its running Pods have ${listOf(working)}.` : "";
  const issue = {
    isProven: true,
    subject: workload.reference,
    key: image,
    evidence: cite(container, event?.at, at.waiting, at.image),
  };
  const notFound = (why: string, isProven = true): Issue => ({
    ...issue,
    code: "image-not-found",
    isProven,
    summary: `${name} cannot get its image ${image}: ${why}.${before}`,
    fix: "Correct the image's name and tag, or push that image.",
  });

  if (reason === "InvalidImageName") return notFound("that is not a valid name");
  if (reason === "ErrImageNeverPull")
    return {
      ...notFound("it is not on the node, and the pull policy is Never"),
      fix: "Load the image onto the node, or change imagePullPolicy.",
    };
  if (/no match for platform|no matching manifest|no image found in .{0,30} for architecture/.test(answer))
    return {
      ...issue,
      code: "wrong-architecture",
      summary: `The image ${image} of ${name} has no build for the node's platform: ${said}.`,
      fix: "Build the image for that platform too.",
    };
  if (/no space left/.test(answer))
    return {
      ...issue,
      code: "disk-full",
      summary: `The node has no space left for the image ${image} of ${name}.`,
      fix: "Free space on the node, for example with `crictl rmi --prune`.",
    };
  if (UNREACHABLE.test(answer) && !/\b40[134] /.test(answer))
    return {
      ...issue,
      code: "registry-unreachable",
      key: registry,
      summary: `${name} cannot pull ${image}: the node cannot reach the registry ${registry}, ${said}.${before}`,
      fix: `Check the spelling of ${registry}, and the node's DNS, proxy and certificates for it.`,
    };
  if (REFUSED.test(answer)) {
    const secrets =
      graph
        .podOf(container)
        ?.spec()
        .needs.filter(({ use }) => use === "pull") ?? [];
    const isLimited = /toomanyrequests|\b429\b/i.test(answer);
    return {
      ...issue,
      code: "registry-refused",
      summary: `${name} cannot pull ${image}: the registry refuses, ${said}.${isLimited ? "" : " Some registries answer so for a repository that does not exist."}${before}`,
      fix:
        secrets.length > 0
          ? `Check that the Secret ${listOf(secrets.map((secret) => secret.name))} exists and holds a login for ${registry} that may read this image.`
          : `Check the image's name. If it is right, put a login for ${registry} in a Secret (\`kubectl create secret docker-registry\`) and name it in imagePullSecrets.`,
    };
  }
  if (NOT_FOUND.test(answer)) return notFound("the registry does not have it");
  return {
    ...notFound("the pull fails, and the registry's answer is not in the dump", false),
    fix: "The Pod's events have the answer. Most often the name or the tag is wrong.",
  };
}
