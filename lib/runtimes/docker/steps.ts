import type { Container } from "@/lib/model/container";
import type { NextStep, Step } from "@/lib/model/step";
import { aroundTheEnd, shellArgument, usualStep } from "../common/steps";

export function dockerStep(container: Container, step: Step): NextStep {
  const { tool } = container.traits;
  if (step.do !== "events") return usualStep(container, step, { tool, unit: tool });
  const { since = "24h", until = "0s" } = aroundTheEnd(container) ?? {};
  const target = shellArgument(container.name ?? container.id?.slice(0, 12), "CONTAINER");
  return {
    command: `${tool} events --filter container=${target} --since ${since} --until ${until}`,
    purpose: "See whether a stop or kill came through the engine",
  };
}
