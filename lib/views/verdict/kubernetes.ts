import { hasPodEvents, type Container } from "@/lib/model/container";
import type { Ref } from "@/lib/model/source";
import { blockingEventOf, messageAt, pullAnswerOf } from "@/lib/signals/start";
import { isRejected, isUnscheduled } from "@/lib/signals/status";
import { quoted } from "@/lib/util/text";
import { because, happened, ruledOut, unknown, type Account, type Claim } from "./claims";

const DESCRIBE = { do: "describe" } as const;

const said = (who: string, message: string | null | undefined, at: Ref | undefined): Claim[] =>
  message ? [because(`${who} said ${quoted(message)}.`, messageAt(at))] : [];

function ofPod({ state, at }: Container, opening: string, ...more: Claim[]): Account {
  return {
    claims: [
      happened(opening, at.podProblem),
      ...said("Kubernetes", state.podProblem?.message, at.podProblem),
      ...more,
    ],
    next: DESCRIBE,
  };
}

export function evicted(container: Container): Account {
  const { state, at } = container;
  const account = ofPod(container, "Evicted: the kubelet removed the Pod from its node.");
  if (state.exitCode === 137 && !state.oomKilled)
    account.claims.push(
      ruledOut("Exit code 137 comes from the eviction. No out-of-memory kill is recorded.", at.exitCode),
    );
  return account;
}

export const nodeLost = (container: Container): Account =>
  ofPod(container, `Interrupted: its node shut down or was lost (${container.state.podProblem?.reason}).`);

export const rejected = (container: Container): Account =>
  ofPod(
    container,
    `Could not start: the kubelet rejected the Pod (${container.state.podProblem?.reason}).`,
    ruledOut("The exit code is the kubelet's placeholder for a container that it did not find.", container.at.exitCode),
  );

export function podNotRun(container: Container): Account {
  const why = `${isRejected(container) ? "the Pod was rejected" : "Kubernetes ended the Pod"} (${container.state.podProblem?.reason})`;
  return ofPod(container, `Never started: ${isUnscheduled(container) ? "the Pod has not been given a node" : why}.`);
}

function ofWaiting(container: Container, opening: string, ...refs: (Ref | undefined)[]): Account {
  const [message, event] = [container.state.waiting?.message, blockingEventOf(container)];
  const isRepeat = message && event?.message === `Error: ${message}`;
  const claims = [
    happened(opening, container.at.waiting, ...refs),
    ...said("The kubelet", message, container.at.waiting),
  ];
  return { claims: isRepeat ? claims : [...claims, ...said("An event", event?.message, event?.at)], next: DESCRIBE };
}

export function pullFailed(container: Container): Account {
  const { state, image, at } = container;
  const account = ofWaiting(
    container,
    `Could not start: the image ${image ?? ""} cannot be pulled (${state.waiting?.reason}).`,
    at.image,
  );
  account.claims.push(ruledOut("It is no crash loop: there is no image to run."));
  if (!pullAnswerOf(container).signal && !hasPodEvents(container))
    account.claims.push(unknown("Whether the name, the tag or the credentials are wrong is in the Pod's events."));
  return account;
}

export const configFailed = (container: Container): Account =>
  ofWaiting(
    container,
    `Could not start: the kubelet cannot set the container up (${container.state.waiting?.reason}).`,
  );

export function waiting(container: Container): Account {
  const reason = container.state.waiting?.reason;
  return ofWaiting(
    container,
    `Not started yet: ${reason === "PodInitializing" ? "it is waiting for the Pod's init containers" : `the kubelet reports ${reason}`}.`,
  );
}

/** What the Pod as a whole says against a container that is up. */
export function runningPodClaims({ state: { podProblem, deletion }, at }: Container): Claim[] {
  const claims = deletion ? [because("Its Pod is being deleted.", at.deletion)] : [];
  if (deletion?.isGraceOver)
    claims.push(unknown("The grace period is over. If its node has stopped reporting, this state is out of date."));
  if (!podProblem || podProblem.reason === "Terminating") return claims;
  if (podProblem.reason !== "NotReady")
    return [
      ...claims,
      because(`Kubernetes has marked its Pod (${podProblem.reason}).`, at.podProblem),
      ...said("It", podProblem.message, at.podProblem),
    ];
  return [
    because("Its Pod is not ready although every container is, so it gets no traffic.", at.podProblem),
    unknown(
      "That comes of a readiness gate, or of a node that has stopped reporting. Then this state may be out of date.",
    ),
  ];
}
