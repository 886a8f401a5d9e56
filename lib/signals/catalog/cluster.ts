import { INIT_KILLED, type Signature } from "../signature";

const CREATE_IT = "Create the Secret, ConfigMap or key that it names, in the Pod's namespace.";

/** What the kubelet, the API server and the controllers say in events, conditions and states. */
export const CLUSTER = [
  {
    id: "runtime-down",
    pattern:
      /container runtime (is down|status check)|PLEG is not healthy|(containerd|crio|cri-dockerd|docker(shim)?)\.sock.{0,80}(refused|no such file)/i,
    examples: ["container runtime is down"],
  },
  { id: "init-killed", pattern: INIT_KILLED, examples: ["container init was OOM-killed"] },
  { id: "init-killed", pattern: /cannot allocate memory/i, examples: ["runc create failed: cannot allocate memory"] },
  {
    id: "object-missing",
    pattern: /\b(?<kind>secret|configmap)s? "(?<name>[^"]+)" not found/i,
    examples: ['secret "db" not found'],
    fix: CREATE_IT,
  },
  {
    id: "object-missing",
    pattern: /couldn.t find key (?<key>\S+) in (?<kind>Secret|ConfigMap) (?:\S+\/)?(?<name>\S+)/,
    examples: ["couldn't find key url in Secret shop/db"],
    fix: CREATE_IT,
  },
  {
    id: "key-missing",
    pattern: /non-existent (secret|config) key/,
    examples: ["references non-existent secret key: ca.crt"],
    fix: CREATE_IT,
  },
  {
    id: "runs-as-root",
    pattern: /runAsNonRoot/,
    examples: ["container has runAsNonRoot and image will run as root"],
    fix: "Set a numeric runAsUser other than 0, or use an image that has one.",
  },
  {
    id: "mount-timed-out",
    pattern: /^Unable to (attach or )?mount volumes.*timed out/,
    examples: ["Unable to attach or mount volumes: timed out"],
  },
  {
    id: "probe-killed",
    pattern: /failed \w+ probe/,
    examples: ["Container app failed liveness probe, will be restarted"],
  },
  {
    id: "quota-exceeded",
    pattern:
      /exceeded quota: (?<name>[^,\s]+), requested: (?<requested>\S+), used: (?<used>\S+), limited: (?<limited>\S+)/,
    examples: ["exceeded quota: q, requested: pods=1, used: pods=2, limited: pods=2"],
  },
  {
    id: "quota-exceeded",
    pattern: /failed quota: (?<name>[^:\s]+): must specify (?<unspecified>.*)/,
    examples: ["failed quota: q: must specify limits.cpu"],
  },
  {
    id: "account-missing",
    pattern: /serviceaccount "(?<name>[^"]+)" not found/,
    examples: ['serviceaccount "app" not found'],
  },
  {
    id: "claim-missing",
    pattern: /persistentvolumeclaim "(?<name>[^"]+)" not found/,
    examples: ['persistentvolumeclaim "data" not found'],
  },
  {
    id: "claim-unbound",
    pattern: /unbound immediate PersistentVolumeClaims|available persistent volumes to bind/,
    examples: ["pod has unbound immediate PersistentVolumeClaims"],
  },
  {
    id: "class-missing",
    pattern: /storageclass\S* "(?<name>[^"]*)" not found/,
    examples: ['storageclass.storage.k8s.io "fast" not found'],
  },
  {
    id: "over-own-limit",
    pattern: /exceed(s|ed) .{0,40}limit/,
    examples: ["Pod ephemeral local storage usage exceeds the total limit"],
    fix: "It passed a storage limit of its own. Write less there, or raise that limit.",
  },
  {
    id: "node-under-pressure",
    pattern: /node had condition/,
    examples: ["The node had condition: [DiskPressure]"],
    fix: "The node was already under pressure. Free that resource on it.",
  },
  { id: "rejected", pattern: /^Pod was rejected/, examples: ["Pod was rejected: Node is low on cpu"] },
] as const satisfies Signature[];
