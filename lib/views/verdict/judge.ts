import { hasEnded, hasFailed, hasPodEvents, readinessOf, type Container } from "@/lib/model/container";
import { ANSWERED_BY_EVENTS, type Step } from "@/lib/model/step";
import { memoised } from "@/lib/util/lazy";
import { lowerFirst, plural } from "@/lib/util/text";
import { elapsed, formatUtc } from "@/lib/util/time";
import { CRASH_LOOP_RESTARTS } from "@/lib/signals/verdicts";
import { endingPhrase, judgeEnding, NO_CRASH } from "./ending";
import { judgeUnhealthy } from "./health";
import { cause, fix, happened, quoted, unknown, type Claim, type Judgement } from "./judgement";
import { judgePodProblem, judgeWaiting, runningPodClaims } from "./kubernetes";
import { hasWantedLog, logClaims } from "./log";
import { probeClaims, probeKillOf } from "./probes";
import { fatalKills, hasWholeRun, isHeldDown } from "./sender";
import { isStartError, judgeStartError } from "./start-errors";
import { mayBeProbeStop, orchestratorStop } from "./stops";

/** A run this long was not part of a loop when it was stopped. */
const STEADY_RUN_MS = 600_000;

/** What a table needs. It leaves out the reasons, for which most of a container's configuration and log must be read. */
export const outcomeOf = memoised((container: Container): Pick<Judgement, "code" | "headline"> => {
  const { code, headline } = judgeRun(container, false);
  return { code, headline };
});

export function judge(container: Container): Judgement {
  const judgement = judgeRun(container, true);
  const hasRun = judgement.code !== "start-failed" && judgement.code !== "never-started";
  if (hasRun) judgement.claims.push(...logClaims(container), ...probeAccount(container, judgement));
  return { ...judgement, next: stillNeeded(container, judgement.next, hasRun) };
}

function judgeRun(container: Container, withReasons: boolean): Judgement {
  return judgePodProblem(container) ?? judgeWaiting(container) ?? judgeState(container, withReasons);
}

function probeAccount(container: Container, { code }: Judgement): Claim[] {
  if (container.events.length === 0) return [];
  const kill = probeKillOf(container);
  if (code === "completed" && !kill) return [];
  if (!hasEnded(container.state) || mayBeProbeStop(container)) return probeClaims(container);
  return kill
    ? [unknown("A failing probe has had it stopped too. The events do not tie that to this run.", kill.at)]
    : [];
}

/** The step, or the one after it where the dump already has what it would fetch. */
function stillNeeded(container: Container, step: Step | null, hasRun: boolean): Step | null {
  if (step?.do === "logs") return hasWantedLog(container) ? null : step;
  if (step && hasPodEvents(container) && ANSWERED_BY_EVENTS.has(step.do))
    return hasRun && container.state.startedAt ? stillNeeded(container, { do: "logs" }, hasRun) : null;
  if (step?.do !== "events") return step;
  const wasKillSeen = fatalKills(container).length > 0;
  if (!wasKillSeen && !hasWholeRun(container)) return step;
  const isHostKill = !wasKillSeen && container.state.exitCode === 137;
  return stillNeeded(container, { do: isHostKill ? "kernel-log" : "logs" }, hasRun);
}

function judgeState(container: Container, withReasons: boolean): Judgement {
  const { state, at } = container;
  const engineError = state.error ? [cause(`The engine also recorded ${quoted(state.error)}.`, at.error)] : [];
  switch (state.status) {
    case "running":
      return judgeRunning(container);
    case "paused":
      return {
        code: "paused",
        headline: "Paused",
        claims: [happened("Paused: its processes are frozen, and it answers nothing until it is unpaused.", at.status)],
        next: { do: "unpause" },
      };
    case "dead": {
      const claims = [
        happened("Dead: the engine began to remove it and could not finish. It cannot be started again.", at.status),
        ...engineError,
        fix("Free whatever still holds its file system, then remove it."),
      ];
      return { code: "dead", headline: "Dead", claims, next: { do: "remove" } };
    }
    case "restarting":
      return asCrashLoop(
        container,
        isStartError(container) ? judgeStartError(container) : judgeEnding(container, withReasons),
      );
  }
  if (isStartError(container)) return judgeStartError(container);
  if (state.status === "created") {
    return {
      code: "never-started",
      headline: "Never started",
      claims: [happened("Created, and never started. No error is recorded.", at.status, at.startedAt)],
      next: { do: "start" },
    };
  }
  if (!hasEnded(state) && !state.exitCode && !state.oomKilled) return judgeStateless(container);

  const ending = judgeEnding(container, withReasons);
  ending.claims.push(...engineError);
  // However the run ended, its Pod's own reason is part of the account.
  const stop = state.podProblem && orchestratorStop(container);
  if (stop && !ending.claims.some(({ text }) => text === stop.text)) ending.claims.push(stop);
  const isLooping =
    hasFailed(state) && (state.restartCount ?? 0) >= CRASH_LOOP_RESTARTS && !wasStoppedForGood(container);
  return isLooping ? asCrashLoop(container, ending) : ending;
}

/** Then its restarts are history, whatever code it answered the stop with. */
function wasStoppedForGood(container: Container): boolean {
  const { state, workload } = container;
  if (workload?.kind === "pod") return state.podProblem !== null;
  if (state.stoppedByUser || fatalKills(container).length > 0) return true;
  return isHeldDown(container) && (elapsed(state.startedAt, state.finishedAt) ?? 0) >= STEADY_RUN_MS;
}

function asCrashLoop(container: Container, last: Judgement): Judgement {
  const { state, workload, settings, at } = container;
  const [opening, ...rest] = last.claims;
  const who = workload?.kind === "pod" ? "The kubelet" : "The engine";
  const count = state.restartCount ? `has restarted it ${plural(state.restartCount, "time")}` : "";
  const waiting = state.status === "restarting" ? "is waiting to start it again" : "";
  const howItEnded =
    last.code === "unknown" && state.exitCode === null
      ? "how the last run ended is not recorded."
      : lowerFirst(opening?.text ?? "");
  const claims = [
    happened(`Crash loop: ${howItEnded}`, ...(opening?.at ?? [])),
    happened(
      `${who} ${[count, waiting].filter(Boolean).join(" and ")}.`,
      at.restartCount,
      waiting ? at.status : undefined,
    ),
    ...rest.filter((claim) => claim !== NO_CRASH),
  ];
  if (last.code === "completed" && !orchestratorStop(container) && !mayBeProbeStop(container)) {
    if (settings.livenessProbe)
      claims.push(
        unknown(
          "A program may also exit with 0 when the kubelet stops it for failing its liveness probe.",
          at.livenessProbe,
        ),
      );
    claims.push(
      fix(
        "The program ends without an error, and the restart policy starts it again. Keep it in the foreground, or run it as a one-off job.",
        settings.restartPolicy && at.restartPolicy,
      ),
    );
  }
  const headline = `Crash loop: ${last.code === "completed" ? "exits with code 0" : lowerFirst(last.headline)}`;
  return { code: "crash-loop", headline, claims, next: last.next ?? { do: "logs" } };
}

function judgeRunning(container: Container): Judgement {
  const { state, at, traits } = container;
  // Stopping or pausing also sets `unhealthy`, so only here is it to be believed.
  if (state.health?.status === "unhealthy") return judgeUnhealthy(container, state.health);

  const isHealthy = state.health?.status === "healthy";
  const isUnready = readinessOf(container) === false;
  const since = state.startedAt ? ` since ${formatUtc(state.startedAt)}` : "";
  const claims = [
    happened(
      `Running${since}${isHealthy ? ", and its health check passes" : isUnready ? ", but not ready" : ""}.`,
      at.status,
      at.startedAt,
      state.health ? at.health : undefined,
    ),
  ];
  claims.push(...runningPodClaims(container));
  if (state.restartCount)
    claims.push(happened(`It has been restarted ${plural(state.restartCount, "time")}.`, at.restartCount));
  claims.push(...previousRunClaims(container));
  if (isUnready)
    claims.push(
      cause(
        `It gets no traffic${container.settings.readinessProbe ? " until its readiness probe passes" : ""}.`,
        at.ready,
        at.readinessProbe,
      ),
    );
  if (traits.isFromDisk) {
    claims.push(
      unknown(
        `This is the state that the engine last wrote to disk. If the engine died, so may the container have${state.health ? ", and health lags on disk" : ""}.`,
      ),
    );
  } else if (state.health?.status === "starting")
    claims.push(unknown("Its health check has not passed yet.", at.health));
  else if (!state.health && !state.ready)
    claims.push(unknown("No health result is recorded, so the dump shows that the process is up, not that it works."));
  return {
    code: "running",
    headline: runningHeadline(state.deletion ? "Terminating" : state.podProblem?.reason, isHealthy, isUnready),
    claims,
    next: isUnready || state.podProblem ? { do: "describe" } : state.restartCount ? { do: "logs" } : null,
  };
}

function previousRunClaims({ state: { previous }, at }: Container): Claim[] {
  return previous
    ? [
        cause(
          `In the run before this one it ${endingPhrase(previous)}.`,
          at["previous.reason"],
          at["previous.exitCode"],
        ),
      ]
    : [];
}

function runningHeadline(podProblem: string | undefined, isHealthy: boolean, isUnready: boolean): string {
  if (podProblem === "Terminating") return "Running, being deleted";
  if (isHealthy) return "Running, healthy";
  return isUnready || podProblem === "NotReady" ? "Running, not ready" : "Running";
}

function judgeStateless(container: Container): Judgement {
  const { state, traits } = container;
  if (state.health?.status === "unhealthy") {
    const judgement = judgeUnhealthy(container, state.health);
    judgement.claims.push(
      unknown("Whether it is still running is not recorded. A stopped container is marked unhealthy too."),
    );
    return judgement;
  }
  const why = traits.isBareSpec
    ? "This format holds only the configuration."
    : "This dump says how it is configured, not whether it runs.";
  const health = state.health ? [cause(`Its health status is ${state.health.status}.`, container.at.health)] : [];
  return {
    code: "unknown",
    headline: "No state recorded",
    claims: [
      happened(`No state is recorded. ${state.health || state.previous ? "" : why}`.trim()),
      ...health,
      ...previousRunClaims(container),
    ],
    next: { do: "inspect" },
  };
}
