import type { Container, ContainerEvent } from "@/lib/model/container";
import { cause, fix, quoted, type Claim } from "./judgement";

/** The event that says the kubelet stopped it for failing a probe. */
export function probeKillOf({ events }: Container): ContainerEvent | undefined {
  return events.findLast(({ action, message }) => action === "Killing" && /failed \w+ probe/.test(message ?? ""));
}

/** The last failure of a probe that has the kubelet stop the container. Readiness never does. */
export function fatalProbeFailureOf({ events }: Container): ContainerEvent | undefined {
  return events.findLast(({ action, message }) => action === "Unhealthy" && /^(Liveness|Startup)/.test(message ?? ""));
}

/** The probes' events that bear on its state. */
export function probeClaims(container: Container): Claim[] {
  const { state, events } = container;
  const kill = probeKillOf(container);
  const isUnready = state.status === "running" && state.ready === false;
  const readiness = events.findLast(
    ({ action, message }) => action === "Unhealthy" && message?.startsWith("Readiness"),
  );
  const failure = fatalProbeFailureOf(container);
  // A startup probe is expected to fail until the program is up.
  const isPast = !kill && state.ready === true && failure?.message?.startsWith("Startup");
  const claims = [kill, isPast ? undefined : failure, isUnready ? readiness : undefined].flatMap((event) =>
    event?.message ? cause(`An event says ${quoted(event.message)}.`, event.at) : [],
  );
  return kill
    ? [...claims, fix("Correct the probe's path and port, or give a slow start more time with a startup probe.")]
    : claims;
}
