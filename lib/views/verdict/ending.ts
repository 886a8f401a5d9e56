import type { Container } from "@/lib/model/container";
import { oomOf, stopRequestOf } from "@/lib/signals/last-run";
import { orchestratorStopOf } from "@/lib/signals/probes";
import { afterOf, crashOf, exitSignalOf, isSurelyInterrupted, statusOf, stopNameOf } from "@/lib/signals/status";
import { signalName } from "@/lib/util/signals";
import { quoted } from "@/lib/util/text";
import { because, happened, ruledOut, unknown, type Account, type Claim } from "./claims";
import { logOfLastRun } from "./log";
import { ownExitClaims, UNSIGNED_MINUS_ONE } from "./own-exit";
import { senderClaims } from "./sender";

function opening(container: Container, text: string, detail = ""): Claim {
  const [{ at }, after] = [container, afterOf(container)];
  return happened(`${text}${after}${detail}.`, at.exitCode, ...(after ? [at.startedAt, at.finishedAt] : []));
}

function notOom(container: Container): Claim[] {
  return container.state.oomKilled === false && !oomOf(container)
    ? [ruledOut("Not an out-of-memory kill.", container.at.oomKilled)]
    : [];
}

export const lost = ({ state, at }: Container): Account => ({
  claims: [
    happened("The kubelet lost track of the container, as when its node restarts or its Pod is removed.", at.reason),
    ruledOut(
      `Exit code ${state.exitCode} is the kubelet's placeholder here. It proves no SIGKILL and no out-of-memory kill.`,
      at.exitCode,
    ),
  ],
  next: { do: "describe" },
});

export const noExitCode = (container: Container): Account => ({
  claims: [happened(`Exited${afterOf(container)}.`, container.at.status), unknown("The exit code is not recorded.")],
  next: { do: "logs" },
});

export function completed(container: Container): Account {
  const claims = [opening(container, "Finished cleanly, with exit code 0")];
  const stoppedAt = stopRequestOf(container);
  if (stoppedAt) claims.push(because("It was asked to stop, and did so cleanly.", stoppedAt));
  return { claims, next: null };
}

export function killed(container: Container): Account {
  const { state, settings, at } = container;
  const claims = [opening(container, "Killed by SIGKILL (exit code 137)")];
  if (!oomOf(container))
    claims.push(
      state.oomKilled === false
        ? ruledOut("No out-of-memory kill is recorded, and 137 alone does not prove one.", at.oomKilled)
        : unknown("This dump does not record out-of-memory kills, and 137 alone does not prove one."),
    );
  const sender = senderClaims(container, 9);
  const isExplained = orchestratorStopOf(container) !== undefined || sender[0]?.kind === "cause";
  claims.push(...sender);
  if (settings.memory === 0 && !isExplained)
    claims.push(
      unknown(
        "It had no memory limit. A host or VM that runs out of memory can kill without leaving the flag.",
        at.memory,
      ),
    );
  return { claims, next: { do: isExplained ? "logs" : state.stoppedByUser === false ? "kernel-log" : "events" } };
}

export function stopped(container: Container): Account {
  const { state } = container;
  const claims = [
    opening(container, `Was asked to stop: it ended on ${stopNameOf(state)} (exit code ${state.exitCode})`),
  ];
  if (statusOf(container).code !== "crash-loop")
    claims.push(ruledOut("This is how many programs end an ordinary stop. It is no crash."));
  return { claims: [...claims, ...senderClaims(container, exitSignalOf(state))], next: { do: "events" } };
}

export function crashed(container: Container): Account {
  const { state } = container;
  const crash = crashOf(state);
  const claims = [
    opening(container, `Crashed with ${crash?.name} (exit code ${state.exitCode})`, `: ${crash?.meaning}`),
    ...notOom(container),
  ];
  if (exitSignalOf(state) === 11 && !logOfLastRun(container))
    claims.push(unknown("Where it crashed is not in the dump. An abort() in PID 1 can also show as 139."));
  return { claims, next: { do: "logs" } };
}

export function ownExit(container: Container): Account {
  const { state } = container;
  const signal = exitSignalOf(state);
  const alias = signal
    ? ` (${signalName(signal)}, if it was a signal)`
    : state.exitCode === UNSIGNED_MINUS_ONE
      ? " (-1, or 0xFFFFFFFF)"
      : "";
  return {
    claims: [
      opening(container, `Exited with code ${state.exitCode}${alias}`),
      ...notOom(container),
      ...ownExitClaims(container),
    ],
    next: { do: "logs" },
  };
}

export function commandFailed(container: Container): Account {
  const { state, settings, mounts, at } = container;
  const what = state.exitCode === 127 ? "a command was not found" : "a command was not executable";
  const claims = [
    opening(container, `Exited with code ${state.exitCode}`, `, which is how a shell says that ${what}`),
    ruledOut("The engine did start the first process, so the command is one that this process ran.", at.error),
  ];
  const cover = mounts?.find(({ type, destination }) => type === "bind" && destination === settings.workingDir);
  if (cover)
    claims.push(
      because(
        `A host folder is mounted over the working directory, ${cover.destination}, and hides whatever the image installed there.`,
        cover.at,
      ),
    );
  if (state.message) claims.push(because(`Termination message: ${quoted(state.message)}.`, at.message));
  else if (!logOfLastRun(container)) claims.push(unknown("Which command it was is only in the log."));
  return { claims, next: { do: "logs" } };
}

export function interrupted({ state, at }: Container): Account {
  const claims = isSurelyInterrupted(state)
    ? [
        happened(
          "Interrupted: the runtime lost the process and never learnt its exit status, as when the host or the engine restarts.",
          at.exitCode,
          at.reason,
        ),
      ]
    : [
        happened(
          "Probably interrupted: Docker writes exit code 255 when the engine or the host restarted and it finds the process gone.",
          at.exitCode,
        ),
        unknown("A program can also exit with 255 by itself."),
      ];
  claims.push(
    unknown("If it was interrupted, the finish time is when the engine noticed, not when it died.", at.finishedAt),
  );
  return { claims, next: { do: "engine-log" } };
}
