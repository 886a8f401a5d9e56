import { displayName, type Container } from "@/lib/model/container";
import { shellArgument } from "@/lib/runtimes/common/steps";
import { formatUtc } from "@/lib/util/time";
import { quoted } from "../../container/verdict/judgement";
import type { Complaint } from "../../logs/complaints";
import { cite, type Fault } from "../fault";
import type { Scene } from "../scene";
import type { Unit } from "../units";

// Faults of something that has not failed, and is a cause only because another calls it.

export function stoppedFault({ reference, name, pods, containers }: Unit): Fault | undefined {
  const [container] = containers;
  if (
    !container ||
    pods.length > 0 ||
    containers.some(({ state }) => !/^(exited|paused|created)$/.test(state.status ?? ""))
  )
    return undefined;
  const { state, traits, at } = container;
  const what =
    { paused: "is paused", created: "was never started" }[String(state.status)] ??
    `is stopped${state.finishedAt ? `, since ${formatUtc(state.finishedAt)}` : ""}`;
  return {
    code: "stopped",
    isProven: false,
    subject: reference,
    summary: `${name} ${what}.`,
    fix: `Run \`${traits.tool} ${state.status === "paused" ? "unpause" : "start"} ${shellArgument(displayName(container), "CONTAINER")}\`.`,
    evidence: cite(container, at.status, at.finishedAt),
  };
}

const SATURATED = /too many (connections|clients)|max number of clients|remaining connection slots/i;

/** A server whose own probe or log says that it is full. */
export function saturatedUnit(
  scene: Scene,
  namespace: string | null,
): { unit: Unit; container: Container; at: string } | undefined {
  for (const unit of scene.units.filter(({ reference }) => reference.namespace === namespace))
    for (const container of unit.containers) {
      const at =
        scene.latest(container.events, /^Unhealthy$/, SATURATED)?.at ??
        container.state.health?.probes.find(({ output }) => SATURATED.test(output))?.at;
      if (at) return { unit, container, at };
    }
  return undefined;
}

export function saturatedFault(server: Unit, caller: Container, complaint: Complaint, isProven: boolean): Fault {
  return {
    code: "dependency-saturated",
    isProven,
    subject: server.reference,
    summary: `${server.name} refuses further connections: ${quoted(complaint.text, 200)}.`,
    fix: `Raise the connection limit of ${server.name}, or make its callers' pools smaller. Look for a caller that leaks connections.`,
    evidence: cite(caller, complaint.at),
  };
}
