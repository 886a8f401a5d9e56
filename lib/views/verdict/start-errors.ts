import type { Container } from "@/lib/model/container";
import { clip, lowerFirst } from "@/lib/util/text";
import { cause, fix, happened, quoted, ruledOut, type Judgement } from "./judgement";
import { familyOf } from "@/lib/signals/catalog/start";

/** The engine also writes an error when a stop or a removal fails. */
export function isStartError({ state }: Container): boolean {
  if (!state.error) return false;
  const saysSo =
    familyOf(state.error) !== undefined ||
    /OCI runtime (create|start)|failed to (create|start)|cannot start/i.test(state.error);
  return (
    saysSo ||
    state.status === "created" ||
    state.reason !== null ||
    (state.exitCode !== null && state.exitCode >= 126 && state.exitCode <= 128)
  );
}

export function judgeStartError({ state, command, at }: Container): Judgement {
  const error = (state.error ?? "").slice(0, 4000);
  const program =
    /exec: \\*"([^"\\]+)|executable file `([^`]+)/.exec(error)?.slice(1).find(Boolean) ?? command?.argv[0];
  const family = familyOf(error);
  const explanation = family?.explain(error, program ? `“${clip(program, 120)}”` : "of its command");
  const claims = [
    happened(`Could not start: ${explanation?.what ?? "the engine refused"}.`, at.error),
    cause(`The engine said ${quoted(error)}.`, at.error),
    ruledOut(
      state.status === "exited" && state.startedAt && !state.reason
        ? "The program did not run this time. The start and finish times are those of an earlier run."
        : state.restartCount
          ? "The program did not run this time."
          : "The program never ran, so its log has nothing on this.",
      at.startedAt,
    ),
  ];
  if (explanation) claims.push(fix(explanation.fix));
  const next = explanation?.next ?? { do: "engine-log" };
  return {
    code: "start-failed",
    headline: family ? `Could not start: ${lowerFirst(family.headline)}` : "Could not start",
    claims,
    next,
  };
}
