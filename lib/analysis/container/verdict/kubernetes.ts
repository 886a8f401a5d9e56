import type { Container, ContainerEvent } from "@/lib/model/container";
import { cause, fix, happened, quoted, ruledOut, unknown, type Claim, type Judgement } from "./judgement";

const PULL_ERRORS =
  /^(ErrImagePull|ImagePullBackOff|ErrImageNeverPull|InvalidImageName|ImageInspectError|RegistryUnavailable)$/;
const CONFIG_ERRORS =
  /^(CreateContainerConfigError|CreateContainerError|RunContainerError|Pre\w+HookError|PostStartHookError)$/;
const NODE_LOSS = /^(NodeLost|NodeShutdown|Shutdown|Terminated)$/;

const PULL_FIXES: [RegExp, string][] = [
  [
    /no match for platform|no matching manifest/i,
    "The image has no build for this node's CPU. Publish one, or schedule the Pod on another node.",
  ],
  [/no space left on device/i, "The node's disk is full. Free space on it, or give it a larger one."],
  [/toomanyrequests|rate limit/i, "The registry is limiting pulls. Log in with imagePullSecrets, or use a mirror."],
  [
    /unauthorized|denied|forbidden|authentication required/i,
    "Check that the repository exists and that imagePullSecrets gives access to it.",
  ],
  [/not found|manifest unknown/i, "That name or tag is not in the registry. Correct it, or push it."],
  [
    /no such host|timeout|connection refused|x509/i,
    "The node cannot reach or trust the registry. Check its DNS, proxy and certificates.",
  ],
];

function said(who: string, message: string | null | undefined, ref: string | undefined): Claim[] {
  return message ? [cause(`${who} said ${quoted(message)}.`, ref?.replace(/reason$/, "message"))] : [];
}

/** The Pod's own failure, such as an eviction, where that outranks the container's own state. */
export function judgePodProblem({ state, at }: Container): Judgement | undefined {
  const problem = state.podProblem;
  if (
    !problem ||
    (state.status === "exited" &&
      state.exitCode === 0 &&
      !NODE_LOSS.test(problem.reason) &&
      state.reason === "Completed")
  )
    return undefined;
  const message = said("Kubernetes", problem.message, at.podProblem);
  const next = { do: "describe" } as const;
  if (problem.reason === "Evicted" || problem.reason === "Preempting") {
    const claims = [happened("Evicted: the kubelet removed the Pod from its node.", at.podProblem), ...message];
    if (state.exitCode === 137 && !state.oomKilled)
      claims.push(ruledOut("Exit code 137 comes from the eviction. No out-of-memory kill is recorded.", at.exitCode));
    claims.push(fix("Set requests that cover what the Pod uses of that resource, or free it on the node."));
    return { code: "evicted", headline: "Evicted", claims, next };
  }
  if (NODE_LOSS.test(problem.reason)) {
    return {
      code: "interrupted",
      headline: "Node went away",
      claims: [happened(`Interrupted: its node shut down or was lost (${problem.reason}).`, at.podProblem), ...message],
      next,
    };
  }
  if (state.startedAt || state.status === "exited") return undefined;
  const isUnscheduled = /Unschedulable|SchedulingGated/.test(problem.reason);
  const opening = isUnscheduled
    ? "Never started: the Pod has not been given a node."
    : `Never started: the Pod was turned away (${problem.reason}).`;
  return {
    code: "never-started",
    headline: isUnscheduled ? "Not scheduled" : "Pod rejected",
    claims: [happened(opening, at.podProblem), ...message],
    next,
  };
}

/** A container that the kubelet has not got to run. A back-off after a crash is judged by the crash. */
export function judgeWaiting({ state, image, events, at }: Container): Judgement | undefined {
  const { waiting } = state;
  if (!waiting || waiting.reason === "CrashLoopBackOff" || state.error) return undefined;
  const warnings = events.filter(
    ({ warning, action, message }) => warning && action !== "BackOff" && !message?.startsWith("Error: "),
  );
  // A mount that times out is only the result of a volume that could not be attached.
  const event = warnings.findLast(({ action }) => action === "FailedAttachVolume") ?? warnings.at(-1);
  const messages = [
    ...said("The kubelet", waiting.message, at.waiting),
    ...said("An event", event?.message, event?.at),
  ];
  const next = { do: "describe" } as const;
  if (PULL_ERRORS.test(waiting.reason)) {
    const advice = PULL_FIXES.find(([pattern]) => pattern.test(`${waiting.message} ${event?.message}`))?.[1];
    const claims = [
      happened(`Could not start: the image ${image ?? ""} cannot be pulled (${waiting.reason}).`, at.waiting, at.image),
      ...messages,
      ruledOut("It is no crash loop: there is no image to run."),
      advice ? fix(advice) : unknown("Whether the name, the tag or the credentials are wrong is in the Pod's events."),
    ];
    return { code: "start-failed", headline: "Image pull failed", claims, next };
  }
  if (CONFIG_ERRORS.test(waiting.reason)) {
    const claims = [
      happened(`Could not start: the kubelet cannot set the container up (${waiting.reason}).`, at.waiting),
      ...messages,
    ];
    if (/not found|couldn.t find key/i.test(waiting.message ?? ""))
      claims.push(fix("Create the Secret, ConfigMap or key that it names, in the Pod's namespace."));
    if (/runAsNonRoot/.test(waiting.message ?? ""))
      claims.push(fix("Set a numeric runAsUser other than 0, or use an image that has one."));
    return { code: "start-failed", headline: "Could not start: configuration error", claims, next };
  }
  if (state.status === "restarting") return undefined;
  const why =
    waiting.reason === "PodInitializing"
      ? "it is waiting for the Pod's init containers"
      : `the kubelet reports ${waiting.reason}`;
  return {
    code: "never-started",
    headline: "Waiting to start",
    claims: [happened(`Not started yet: ${why}.`, at.waiting), ...messages],
    next,
  };
}

/** What the Pod as a whole says against a container that is up. */
export function runningPodClaims({ state: { podProblem }, at }: Container): Claim[] {
  if (!podProblem) return [];
  if (podProblem.reason === "Terminating") return [cause("Its Pod is being deleted.", at.podProblem)];
  if (podProblem.reason !== "NotReady")
    return [cause(`Kubernetes has marked its Pod (${podProblem.reason}).`, at.podProblem)];
  return [
    cause("Its Pod is not ready although every container is, so it gets no traffic.", at.podProblem),
    unknown(
      "That comes of a readiness gate, or of a node that has stopped reporting. Then this state may be out of date.",
    ),
  ];
}

/** The event that says the kubelet stopped it for failing a probe. */
export function probeKillOf({ events }: Container): ContainerEvent | undefined {
  return events.findLast(({ action, message }) => action === "Killing" && /failed \w+ probe/.test(message ?? ""));
}

export function probeClaims(container: Container): Claim[] {
  const kill = probeKillOf(container);
  const failures = container.events.filter(({ action }) => action === "Unhealthy");
  const failure = failures.findLast(({ message }) => !kill || !message?.startsWith("Readiness")) ?? failures.at(-1);
  const claims = [kill, failure].flatMap((event) =>
    event?.message ? cause(`An event says ${quoted(event.message)}.`, event.at) : [],
  );
  return kill
    ? [...claims, fix("Correct the probe's path and port, or give a slow start more time with a startup probe.")]
    : claims;
}
