import { readinessOf, type Container } from "@/lib/model/container";
import { endingPhrase } from "@/lib/signals/status";
import { plural } from "@/lib/util/text";
import { formatUtc } from "@/lib/util/time";
import { because, happened, unknown, type Account, type Claim } from "./claims";
import { runningPodClaims } from "./kubernetes";

export function running(container: Container): Account {
  const { state, at, traits } = container;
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
      because(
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
    claims,
    next: isUnready || state.podProblem ? { do: "describe" } : state.restartCount ? { do: "logs" } : null,
  };
}

function previousRunClaims({ state: { previous }, at }: Container): Claim[] {
  return previous
    ? [
        because(
          `In the run before this one it ${endingPhrase(previous)}.`,
          at["previous.reason"],
          at["previous.exitCode"],
        ),
      ]
    : [];
}

export function noState(container: Container): Account {
  const { state, traits, at } = container;
  const why = traits.isBareSpec
    ? " This format holds only the configuration."
    : " This dump says how it is configured, not whether it runs.";
  const claims = [happened(`No state is recorded.${state.health || state.previous ? "" : why}`)];
  if (state.health) claims.push(because(`Its health status is ${state.health.status}.`, at.health));
  return { claims: [...claims, ...previousRunClaims(container)], next: { do: "inspect" } };
}
