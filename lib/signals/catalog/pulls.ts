import { NO_SPACE, type Signature } from "../signature";

/** Why an image was not pulled: the kubelet's reason, then the registry's answer. */
export const PULL = [
  {
    id: "invalid-name",
    pattern: /^InvalidImageName/,
    examples: ["InvalidImageName"],
    means: "that is not a valid name",
    fix: "Correct the name. Look for capitals, spaces, or a variable that was not filled in.",
  },
  {
    id: "never-pull",
    pattern: /^ErrImageNeverPull/,
    examples: ["ErrImageNeverPull"],
    means: "it is not on the node, and the pull policy is Never",
    fix: "Load the image onto the node, or change imagePullPolicy.",
  },
  {
    id: "no-platform",
    pattern: /no match for platform|no matching manifest|no image found in .{0,30} for architecture/i,
    examples: ["no match for platform in manifest: not found"],
    means: "it has no build for the node's platform",
    fix: "Build the image for that CPU too, or schedule the Pod on another node.",
  },
  {
    id: "no-space",
    pattern: NO_SPACE,
    examples: ["write /var/lib/containerd/x: no space left on device"],
    means: "the node has no space left",
    fix: "Free space on the node, for example with `crictl rmi --prune`.",
  },
  {
    id: "rate-limited",
    pattern: /toomanyrequests|\b429\b|rate limit/i,
    examples: ["429 Too Many Requests"],
    means: "the registry is limiting pulls",
    fix: "Log in to the registry with imagePullSecrets, or use a mirror.",
  },
  {
    id: "unreachable",
    pattern:
      /^(?![^]*\b40[134] )[^]*?(no such host|server misbehaving|timeout|connection (refused|reset)|no route to host|network is unreachable|name resolution|deadline exceeded|x509|HTTP response to HTTPS|\b50[234]\b|: EOF)/i,
    examples: ["lookup r.example: no such host"],
    means: ({ registry }) => `the node cannot reach the registry ${registry}`,
    fix: ({ registry }) => `Check the spelling of ${registry}, and the node's DNS, proxy and certificates for it.`,
  },
  {
    id: "refused",
    pattern:
      /unauthorized|\b40[13]\b|forbidden|denied|failed to authorize|authorization failed|no basic auth|authentication required/i,
    examples: ["401 Unauthorized"],
    means: "the registry refuses it, as some also do for a repository that does not exist",
    fix: ({ registry, secrets }) =>
      secrets
        ? `Check that the Secret ${secrets} exists and holds a login for ${registry} that may read this image.`
        : `Check the image's name. If it is right, put a login for ${registry} in a Secret (\`kubectl create secret docker-registry\`) and name it in imagePullSecrets.`,
  },
  {
    id: "not-found",
    pattern: /not ?found|manifest unknown|name unknown|\b404\b/i,
    examples: ["manifest unknown"],
    means: "the registry does not have it",
    fix: "Correct the image's name and tag, or push that image.",
  },
] as const satisfies Signature[];
