import { labelOf, type Container } from "@/lib/model/container";
import { ENV_RULES } from "@/lib/rules/risks/env";
import type { Hit } from "@/lib/rules/risks/risk";
import { HOST_RULES } from "@/lib/rules/risks/host";
import { cause, quoted, ruledOut, unknown, type Claim } from "./judgement";
import { logOfLastRun } from "./log";
import { stopRequestOf } from "./sender";
import { orchestratorStop } from "./stops";

/** -1, as Windows reports it. */
export const UNSIGNED_MINUS_ONE = 0xffffffff;

/** Findings that can make a program give up. */
const LEADS = [...ENV_RULES, ...HOST_RULES.filter(({ id }) => id === "selinux-unlabelled-bind")];

function leadOf(container: Container): Hit | undefined {
  return LEADS.flatMap((rule) => rule.check(container) ?? []).find(({ severity }) => severity !== "info");
}

/** What the dump has on an exit code that is no signal's. */
export function ownExitClaims(container: Container, code: number, ran: number | null): Claim[] {
  const { state, at } = container;
  const claims: Claim[] = [];
  if (state.message) claims.push(cause(`Termination message: ${quoted(state.message)}.`, at.message));
  const stop = orchestratorStop(container);
  if (stop) claims.push(stop);
  const stoppedAt = stopRequestOf(container);
  if (stoppedAt)
    claims.push(cause("It had been asked to stop, so the code may only be how it answers that.", stoppedAt));
  const isExplained = claims.length > 0 || Boolean(state.error) || logOfLastRun(container) !== null;
  if (state.stoppedByUser === false && !stop && !stoppedAt)
    claims.push(ruledOut("Nobody stopped it through the engine.", at.stoppedByUser));
  if (isExplained) return claims;

  if (code === UNSIGNED_MINUS_ONE)
    return [
      ...claims,
      unknown("The program may have returned it. The engine also writes it for a container that it loses."),
    ];
  const lead = leadOf(container);
  return [
    ...claims,
    lead
      ? unknown(`The code is the program's own. A finding may explain it: ${lead.title}.`, ...lead.at)
      : unknown(`The code is the program's own, and the dump does not say why.${hintFor(container, code, ran)}`),
  ];
}

function hintFor(container: Container, code: number, ran: number | null): string {
  const isBrief = ran !== null && ran < 2000;
  if (code !== 2 || ran === null) return "";
  if (isBrief) return " A 2 this soon is often a usage error.";
  const isGo =
    container.env?.some(({ name }) => name === "GOLANG_VERSION") ||
    /\bgo\b/i.test(labelOf(container, "description")?.value ?? "");
  return ` It ran too long for a bad flag. ${isGo ? "A Go program, as this appears to be," : "A Go program"} exits with 2 on a panic, and as PID 1 on a SIGTERM that it does not handle.`;
}
