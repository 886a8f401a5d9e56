import { hasPodEvents, type Container, type ContainerEvent } from "@/lib/model/container";
import { cause, fix, happened, quoted, ruledOut, unknown, type Claim, type Judgement } from "./judgement";
import { judgeStartError } from "./start-errors";
import { familyOf } from "@/lib/signals/catalog/start";

const PULL_ERRORS =
  /^(ErrImagePull|ImagePullBackOff|ErrImageNeverPull|InvalidImageName|ImageInspectError|RegistryUnavailable)$/;
const CONFIG_ERRORS =
  /^(CreateContainerConfigError|CreateContainerError|RunContainerError|Pre\w+HookError|PostStartHookError)$/;
const NODE_LOSS = /^(NodeLost|NodeShutdown|Shutdown|Terminated)$/;
const REJECTIONS = /^(UnexpectedAdmissionError|OutOf.+|NodeAffinity|NodePorts|TopologyAffinityError|SysctlForbidden)$/;
const OWN_FAILURES = /^(Failed|InspectFailed|ErrImageNeverPull|Failed\w+Hook)$/;
/** A container that waits on a node has been scheduled, and is not being probed. */
const PAST_WARNINGS = /^(BackOff|FailedScheduling|Unhealthy)$/;
const MISSING_OBJECT = /(secret|configmap)s? "[^"]*" not found|couldn.t find key|non-existent (secret|config) key/i;
const CREATE_OBJECT = "Create the Secret, ConfigMap or key that it names, in the Pod's namespace.";

const PULL_FIXES: [RegExp, string][] = [
  [
    /^ErrImageNeverPull/,
    "The pull policy is Never, so no registry was asked. Load the image onto the node, or change the policy.",
  ],
  [
    /^InvalidImageName/,
    "The image's name is malformed. Look for capitals, spaces, or a variable that was not filled in.",
  ],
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

const messageAt = (reasonAt: string | undefined): string | undefined => reasonAt?.replace(/reason$/, "message");

function said(who: string, message: string | null | undefined, ref: string | undefined): Claim[] {
  return message ? [cause(`${who} said ${quoted(message)}.`, messageAt(ref))] : [];
}

function evictionFix(reason: string, message: string): string {
  if (reason === "Preempting")
    return "A critical Pod needed its room. Give the node more, or raise this Pod's priority.";
  if (/exceed(s|ed) .{0,40}limit/.test(message))
    return "It passed a storage limit of its own. Write less there, or raise that limit.";
  if (/node had condition/.test(message)) return "The node was already under pressure. Free that resource on it.";
  return "Set requests that cover what the Pod uses of that resource, or free it on the node.";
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
    claims.push(fix(evictionFix(problem.reason, problem.message ?? "")));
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
  const isRejected = REJECTIONS.test(problem.reason) || /^Pod was rejected/.test(problem.message ?? "");
  // A kubelet that restarts admits its Pods again, so this one may have run before.
  if (isRejected && state.reason === "ContainerStatusUnknown") {
    const claims = [
      happened(`Could not start: the kubelet turned the Pod away (${problem.reason}).`, at.podProblem),
      ...message,
      ruledOut("The exit code is the kubelet's stand-in for a container that it did not find.", at.exitCode),
    ];
    return { code: "start-failed", headline: "Pod rejected", claims, next };
  }
  if (state.startedAt || (state.status !== null && state.status !== "created")) return undefined;
  const isUnscheduled = /Unschedulable|SchedulingGated/.test(problem.reason);
  const opening = isUnscheduled
    ? "Never started: the Pod has not been given a node."
    : `Never started: ${isRejected ? "the Pod was turned away" : "Kubernetes ended the Pod"} (${problem.reason}).`;
  return {
    code: "never-started",
    headline: isUnscheduled ? "Not scheduled" : isRejected ? "Pod rejected" : "Pod ended",
    claims: [happened(opening, at.podProblem), ...message],
    next,
  };
}

/** The warning that says most about why it waits. */
function blockingEventOf(events: ContainerEvent[], reason: string): ContainerEvent | undefined {
  const isOwnError = PULL_ERRORS.test(reason) || CONFIG_ERRORS.test(reason);
  const warnings = events.filter(
    ({ warning, action, message = "" }) =>
      warning &&
      (isOwnError ? OWN_FAILURES.test(action) : !PAST_WARNINGS.test(action)) &&
      !/^Error: \w+$/.test(message),
  );
  // A wait for mounts that times out is only the result of a volume that could not be attached or set up.
  return (
    warnings.findLast(({ action }) => action === "FailedAttachVolume") ??
    warnings.findLast(({ message = "" }) => !/^Unable to (attach or )?mount volumes.*timed out/.test(message)) ??
    warnings.at(-1)
  );
}

/** A container that the kubelet has not got to run. A back-off after a crash is judged by the crash. */
export function judgeWaiting(container: Container): Judgement | undefined {
  const { state, image, events, at } = container;
  const { waiting } = state;
  if (!waiting || waiting.reason === "CrashLoopBackOff" || state.error) return undefined;
  const event = blockingEventOf(events, waiting.reason);
  const isRepeat = waiting.message && event?.message === `Error: ${waiting.message}`;
  const messages = [
    ...said("The kubelet", waiting.message, at.waiting),
    ...(isRepeat ? [] : said("An event", event?.message, event?.at)),
  ];
  const error = waiting.message ?? event?.message ?? "";
  const next = { do: "describe" } as const;
  if (PULL_ERRORS.test(waiting.reason)) {
    const advice = PULL_FIXES.find(([pattern]) =>
      pattern.test(`${waiting.reason} ${waiting.message} ${event?.message}`),
    )?.[1];
    const claims = [
      happened(`Could not start: the image ${image ?? ""} cannot be pulled (${waiting.reason}).`, at.waiting, at.image),
      ...messages,
      ruledOut("It is no crash loop: there is no image to run."),
    ];
    if (advice) claims.push(fix(advice));
    else if (!hasPodEvents(container))
      claims.push(unknown("Whether the name, the tag or the credentials are wrong is in the Pod's events."));
    return { code: "start-failed", headline: "Image pull failed", claims, next };
  }
  // These two carry the runtime's own error. CRI-O fails at create where containerd fails at start.
  if (/^(Create|Run)ContainerError$/.test(waiting.reason) && familyOf(error)) {
    const errorAt = waiting.message ? messageAt(at.waiting) : event?.at;
    return judgeStartError({ ...container, state: { ...state, error }, at: { ...at, error: errorAt } });
  }
  if (CONFIG_ERRORS.test(waiting.reason)) {
    const claims = [
      happened(`Could not start: the kubelet cannot set the container up (${waiting.reason}).`, at.waiting),
      ...messages,
    ];
    if (MISSING_OBJECT.test(error)) claims.push(fix(CREATE_OBJECT));
    if (/runAsNonRoot/.test(error))
      claims.push(fix("Set a numeric runAsUser other than 0, or use an image that has one."));
    return { code: "start-failed", headline: "Could not start: configuration error", claims, next };
  }
  if (state.status === "restarting") return undefined;
  const why =
    waiting.reason === "PodInitializing"
      ? "it is waiting for the Pod's init containers"
      : `the kubelet reports ${waiting.reason}`;
  const claims = [happened(`Not started yet: ${why}.`, at.waiting), ...messages];
  if (MISSING_OBJECT.test(error)) claims.push(fix(CREATE_OBJECT));
  return { code: "never-started", headline: "Waiting to start", claims, next };
}

/** What the Pod as a whole says against a container that is up. */
export function runningPodClaims({ state: { podProblem, deletion }, at }: Container): Claim[] {
  const claims = deletion ? [cause("Its Pod is being deleted.", at.deletion)] : [];
  if (deletion?.isGraceOver)
    claims.push(unknown("The grace period is over. If its node has stopped reporting, this state is out of date."));
  if (!podProblem || podProblem.reason === "Terminating") return claims;
  if (podProblem.reason !== "NotReady")
    return [
      ...claims,
      cause(`Kubernetes has marked its Pod (${podProblem.reason}).`, at.podProblem),
      ...said("It", podProblem.message, at.podProblem),
    ];
  return [
    cause("Its Pod is not ready although every container is, so it gets no traffic.", at.podProblem),
    unknown(
      "That comes of a readiness gate, or of a node that has stopped reporting. Then this state may be out of date.",
    ),
  ];
}
