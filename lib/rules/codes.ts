interface Code {
  /** A few words for a list or a chat preview. */
  headline: string;
  meaning: string;
}

const code = (headline: string, meaning: string): Code => ({ headline, meaning });

/** Every cause. Among equally sure ones, those that come first here are ranked first. */
export const CAUSES = {
  "runtime-down": code("Container runtime down", "A node's container runtime does not answer its kubelet."),
  "node-not-ready": code("Node not ready", "A node's kubelet is silent, not ready or under pressure."),
  "scheduler-down": code("No scheduler", "Pods wait with no node and no word from a scheduler."),
  "quota-exceeded": code(
    "Quota exceeded",
    "A ResourceQuota refuses a Pod, or is full beside a Service or a claim that is missing.",
  ),
  "service-account-missing": code(
    "ServiceAccount missing",
    "Pods are refused because their ServiceAccount is missing.",
  ),
  "pod-refused": code("Pod refused", "The API server or a webhook refuses a controller's Pods for another reason."),
  "claim-unbound": code("Claim not bound", "No volume fits a claim: class, capacity, access mode, selector or owner."),
  "node-cordoned": code("Nodes cordoned", "The nodes that could take a Pod are cordoned."),
  "taint-not-tolerated": code("Taint not tolerated", "The nodes that could take a Pod have a taint that keeps it off."),
  "node-selector-unmet": code("Node selector unmet", "No node has the labels that a Pod selects."),
  "node-affinity-unmet": code("Node affinity unmet", "No node meets a Pod's required node affinity, or its volume's."),
  "pod-affinity-unmet": code("Pod affinity unmet", "A Pod's affinity, anti-affinity or spread rules leave it no node."),
  "requests-do-not-fit": code("Requests do not fit", "No node has room for what a Pod requests."),
  unschedulable: code("Cannot be scheduled", "The scheduler finds no node for a Pod, for another reason."),
  "image-not-found": code("Image not found", "The registry has no such image or tag, or the name is not valid."),
  "registry-unreachable": code("Registry unreachable", "The node cannot reach the registry, or does not trust it."),
  "registry-refused": code("Registry refused", "The registry wants a login, or refuses the one that it got."),
  "config-missing": code("Configuration missing", "A Secret, ConfigMap, key, claim or required variable is missing."),
  "pod-ended": code(
    "Pod ended from outside",
    "A Pod was evicted, preempted, rejected or past its deadline, and none has taken its place.",
  ),
  "memory-limit": code("Out of memory", "A container is killed for its memory, even before it could start."),
  "disk-full": code("Disk full", "A container or a node has no space left."),
  "wrong-architecture": code("Wrong architecture", "The program is built for another CPU than the host's."),
  "executable-missing": code("Executable missing", "The command is not found, or is not executable."),
  "bad-arguments": code("Bad arguments", "The program rejects one of its flags or its subcommand."),
  "permission-denied": code("Permission denied", "The program may not read or write a path."),
  "port-conflict": code("Port taken", "Another container or a sidecar holds a port that it needs."),
  "start-failed": code("Could not start", "The runtime could not set the container up, for another reason."),
  "dependency-saturated": code("Too many connections", "A dependency refuses further connections."),
  "credentials-refused": code("Credentials refused", "A dependency rejects the caller's password."),
  "service-selects-nothing": code("Service selects nothing", "A Service's selector matches no Pod."),
  "service-wrong-port": code("Service has the wrong port", "A Service sends to a port that its Pods do not have."),
  "service-wrong-protocol": code("Service has the wrong protocol", "A Service and its Pods differ in TCP or UDP."),
  "no-shared-network": code("No shared network", "What a container calls runs on other networks."),
  "dns-failure": code("DNS failure", "A name that exists does not resolve for the caller."),
  "address-wrong-host": code("Wrong host", "A setting points at nothing, or at localhost."),
  "address-wrong-port": code("Wrong port", "A setting points at a closed port."),
  "listens-on-loopback": code(
    "Listens on localhost",
    "A server refuses other containers, and its log says that it listens on localhost.",
  ),
  "dependency-unreachable": code(
    "Dependency unreachable",
    "A program fails to reach an address that is not in the dump.",
  ),
  "probe-wrong-port": code(
    "Probe on the wrong port",
    "A probe or a health check asks a port that is not the program's.",
  ),
  "probe-wrong-protocol": code("Probe in the wrong protocol", "A probe does not speak the protocol of its port."),
  "probe-too-early": code("Probe too early", "A probe has the container killed before it listens."),
  stopped: code("Stopped", "A container that others call was stopped or paused."),
  "scaled-to-zero": code("Scaled to zero", "A workload that a Service selects has no replicas."),
  "program-failed": code("Program fails", "It fails, and no other rule explains why."),
} satisfies Record<string, Code>;

export type CauseCode = keyof typeof CAUSES;
export const CAUSE_CODES = Object.keys(CAUSES) as CauseCode[];

/** Only the first of a snapshot's causes are kept. */
export const MAX_CAUSES = 200;

export const causeLabel = (isProven: boolean): string => (isProven ? "Cause" : "Likely cause");
