import { NO_STATE, STATUSES, type HealthCheck, type State, type Status } from "@/lib/model/container";
import { instantOf, numberOf } from "../common/fields";
import type { DockerDocument, Head } from "./schema";

type DockerState = NonNullable<DockerDocument["State"]>;

const OTHER_SPELLINGS: Record<string, Status> = {
  configured: "created",
  initialized: "created",
  stopped: "exited",
  stopping: "running",
  pausing: "running",
};

export function readState({ State: state, Created, RestartCount, HasBeenManuallyStopped }: Head): State {
  return {
    ...NO_STATE,
    status: state ? statusOf(state) : null,
    exitCode: numberOf(state?.ExitCode) ?? null,
    oomKilled: state?.OOMKilled ?? null,
    error: state?.Error || null,
    createdAt: instantOf(Created),
    startedAt: instantOf(state?.StartedAt),
    finishedAt: instantOf(state?.FinishedAt),
    restartCount: numberOf(RestartCount) ?? null,
    stoppedByUser: HasBeenManuallyStopped ?? state?.StoppedByUser ?? null,
    health: state ? healthOf(state) : null,
  };
}

function statusOf(state: DockerState): Status | null {
  const word = state.Status?.toLowerCase();
  if (word !== undefined) return STATUSES.find((status) => status === word) ?? OTHER_SPELLINGS[word] ?? null;
  // On disk, and before Docker 1.9, there are only flags. Running stays true while paused or backing off.
  if (state.Running) return state.Paused ? "paused" : state.Restarting ? "restarting" : "running";
  if (state.Running !== false) return null;
  if (state.RemovalInProgress) return "removing";
  if (state.Dead) return "dead";
  if (state.StartedAt === undefined) return null;
  return instantOf(state.StartedAt) === null ? "created" : "exited";
}

function healthOf(state: DockerState): HealthCheck | null {
  const key = state.Health ? "Health" : "Healthcheck";
  const health = state[key];
  if (!health?.Status) return null;
  const probes = (health.Log ?? []).map((probe, i) => ({
    startedAt: instantOf(probe.Start),
    finishedAt: instantOf(probe.End),
    exitCode: numberOf(probe.ExitCode) ?? null,
    output: probe.Output ?? "",
    at: `/0/State/${key}/Log/${i}`,
  }));
  // nerdctl lists the newest first.
  const isReversed = Date.parse(probes[0]?.startedAt ?? "") > Date.parse(probes.at(-1)?.startedAt ?? "");
  return {
    status: health.Status.toLowerCase(),
    failingStreak: numberOf(health.FailingStreak) ?? null,
    probes: isReversed ? probes.toReversed() : probes,
  };
}
