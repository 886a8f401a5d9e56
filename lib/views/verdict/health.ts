import { hasEnded, type Container } from "@/lib/model/container";
import {
  failedCheckOf,
  fatalProbeFailureOf,
  mayBeProbeStop,
  probeFailuresOf,
  probeKillOf,
  type FailedCheck,
} from "@/lib/signals/probes";
import { statusOf } from "@/lib/signals/status";
import { plural, quoted } from "@/lib/util/text";
import { formatDuration } from "@/lib/util/units";
import { because, happened, ruledOut, unknown, type Account, type Claim } from "./claims";

export function unhealthy(container: Container): Account {
  const { state, at, traits } = container;
  const check = failedCheckOf(container);
  const isUp = state.status === "running";
  const streak = state.health?.failingStreak
    ? `has failed ${plural(state.health.failingStreak, "time")} in a row`
    : "is failing";
  const claims = [happened(`${isUp ? "Running, but unhealthy" : "Unhealthy"}: its health check ${streak}.`, at.health)];
  if (check)
    claims.push(
      ...checkClaims(container, check),
      check.output.trim()
        ? because(`The last failed probe said ${quoted(check.output)}.`, `${check.at}/Output`)
        : because(`The last failed probe exited with ${check.exitCode ?? "an error"} and printed nothing.`, check.at),
    );
  if (traits.ignoresHealth && container.workload?.kind !== "swarm")
    claims.push(ruledOut(`${traits.engine} does not restart a container for being unhealthy.`));
  if (!isUp)
    claims.push(unknown("Whether it is still running is not recorded. A stopped container is marked unhealthy too."));
  return { claims, next: { do: check?.signal?.id === "tool-missing" ? "health" : "logs" } };
}

function checkClaims({ settings, at }: Container, { signal, port, otherPort, at: checkAt }: FailedCheck): Claim[] {
  const outputAt = `${checkAt}/Output`;
  if (signal?.id === "tool-missing")
    return [
      because(
        `The check calls ${signal.params.tool}, which is not found in the image, so it says nothing about the service.`,
        outputAt,
        at.healthTest,
      ),
    ];
  if (signal?.id === "timed-out") {
    const limit =
      signal.params.limit && settings.healthTimeout ? `within ${formatDuration(settings.healthTimeout)}` : "in time";
    return [because(`The probe got no answer ${limit}.`, outputAt, at.healthTimeout)];
  }
  if (signal?.id !== "refused") return [];
  const refused = because(
    `The probe's connection was refused: nothing is listening ${port ? `on port ${port}` : "where it connects"}.`,
    outputAt,
    at.healthTest,
  );
  return otherPort
    ? [
        refused,
        because(`${otherPort.name} is ${otherPort.value}, so the service probably listens there.`, otherPort.at),
      ]
    : [refused];
}

/** The probes' events that bear on its state. */
export function probeClaims(container: Container): Claim[] {
  const { state, events } = container;
  const kill = probeKillOf(container);
  if (events.length === 0 || (statusOf(container).code === "completed" && !kill)) return [];
  if (hasEnded(state) && !mayBeProbeStop(container))
    return kill
      ? [unknown("A failing probe has had it stopped too. The events do not tie that to this run.", kill.at)]
      : [];
  const isUnready = state.status === "running" && state.ready === false;
  const readiness = probeFailuresOf(container).findLast(({ kind }) => kind === "readiness");
  const failure = fatalProbeFailureOf(container);
  // A startup probe is expected to fail until the program is up.
  const isPast = !kill && state.ready === true && failure?.kind === "startup";
  return [kill, isPast ? undefined : failure, isUnready ? readiness : undefined].flatMap((event) =>
    event?.message ? because(`An event says ${quoted(event.message)}.`, event.at) : [],
  );
}
