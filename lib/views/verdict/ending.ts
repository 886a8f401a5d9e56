import { isStopCode, type Container, type Run } from "@/lib/model/container";
import { signalName } from "@/lib/util/signals";
import { elapsed } from "@/lib/util/time";
import { formatDuration } from "@/lib/util/units";
import { cause, fix, happened, quoted, ruledOut, unknown, type Claim, type Judgement } from "./judgement";
import { logOfLastRun } from "./log";
import { hasOom, judgeOom, survivedOomClaim } from "./oom";
import { ownExitClaims, UNSIGNED_MINUS_ONE } from "./own-exit";
import { senderClaims, stopRequestOf } from "./sender";
import { orchestratorStop } from "./stops";

const FAULTS = new Map([
  [4, "an illegal instruction, often a binary built for a newer CPU"],
  [6, "an abort: the program gave up, as on a failed assertion"],
  [7, "a bus error, often a full /dev/shm or a mapped file that shrank"],
  [8, "an arithmetic fault"],
  [11, "a segmentation fault"],
]);
/** No host or engine restarts this quickly. */
const SHORTEST_RESTART_MS = 5000;

export const NO_CRASH = ruledOut("This is how many programs end an ordinary stop. It is no crash.");

/** A few words on how a run ended, to follow "it": "was killed for memory", "exited with code 2". */
export function endingPhrase({ exitCode, oomKilled, reason }: Run): string {
  if (reason === "ContainerStatusUnknown") return "was lost track of";
  if (oomKilled) return "was killed for running out of memory (OOM)";
  if (exitCode === null) return "ended";
  return exitCode > 128 && exitCode < 160
    ? `exited with code ${exitCode} (${signalName(exitCode - 128)})`
    : `exited with code ${exitCode}`;
}

/** How the last run ended, by its exit code and what stands beside it. */
export function judgeEnding(container: Container, withReasons: boolean): Judgement {
  const { state, at } = container;
  const { exitCode: code } = state;
  const ran = elapsed(state.startedAt, state.finishedAt);
  const after = ran === null ? "" : ran === 0 ? " within a second" : ` after ${formatDuration(ran)}`;
  const opening = (text: string): Claim =>
    happened(text, at.exitCode, ...(ran === null ? [] : [at.startedAt, at.finishedAt]));
  const oldOom = survivedOomClaim(container);
  const notOom = oldOom
    ? [oldOom]
    : state.oomKilled === false
      ? [ruledOut("Not an out-of-memory kill.", at.oomKilled)]
      : [];
  const signal = code !== null && code > 128 && code < 160 ? code - 128 : 0;

  if (state.reason === "ContainerStatusUnknown") {
    const claims = [
      happened("The kubelet lost track of the container, as when its node restarts or its Pod is removed.", at.reason),
      ruledOut(
        `Exit code ${code} is the kubelet's stand-in here. It proves no SIGKILL and no out-of-memory kill.`,
        at.exitCode,
      ),
    ];
    return { code: "interrupted", headline: "Lost by the kubelet", claims, next: { do: "describe" } };
  }
  if (hasOom(container) && !oldOom) return judgeOom(container, after, withReasons);
  if (code === null)
    return {
      code: "unknown",
      headline: "Exited",
      claims: [happened(`Exited${after}.`, at.status), unknown("The exit code is not recorded.")],
      next: { do: "logs" },
    };
  if (code === 0) {
    const stoppedAt = stopRequestOf(container);
    const stop = stoppedAt
      ? cause("It was asked to stop, and did so cleanly.", stoppedAt)
      : orchestratorStop(container);
    return {
      code: "completed",
      headline: "Completed",
      claims: [
        opening(`Finished cleanly, with exit code 0${after}.`),
        ...[stop, oldOom].flatMap((claim) => claim ?? []),
      ],
      next: null,
    };
  }
  if (signal === 9) {
    const memory =
      oldOom ??
      (state.oomKilled === false
        ? ruledOut("No out-of-memory kill is recorded, and 137 alone does not prove one.", at.oomKilled)
        : unknown("This dump does not record out-of-memory kills, and 137 alone does not prove one."));
    const sender = senderClaims(container, 9);
    const isExplained = sender[0]?.kind === "cause";
    const host =
      container.settings.memory === 0 && !isExplained
        ? [
            unknown(
              "It had no memory limit. A host or VM that runs out of memory can kill without leaving the flag.",
              at.memory,
            ),
          ]
        : [];
    return {
      code: "killed",
      headline: "Killed (SIGKILL)",
      claims: [opening(`Killed by SIGKILL (exit code 137)${after}.`), memory, ...sender, ...host],
      next: { do: isExplained ? "logs" : state.stoppedByUser === false ? "kernel-log" : "events" },
    };
  }
  if (isStopCode(code)) {
    const name = signal ? signalName(signal) : "Ctrl+C";
    const claims = [
      opening(`Was asked to stop: it ended on ${name} (exit code ${code})${after}.`),
      NO_CRASH,
      ...senderClaims(container, signal),
      ...(oldOom ? [oldOom] : []),
    ];
    return { code: "terminated", headline: `Stopped (${name})`, claims, next: { do: "events" } };
  }
  // Windows' codes come signed or unsigned.
  const status = code >>> 0;
  const issue = FAULTS.get(signal) ?? (status >>> 16 === 0xc000 ? "a Windows exception" : undefined);
  if (issue) {
    const name = signal ? signalName(signal) : `0x${status.toString(16).toUpperCase()}`;
    const abort =
      signal === 11 && !logOfLastRun(container)
        ? [unknown("Where it crashed is not in the dump. An abort() in PID 1 can also show as 139.")]
        : [];
    return {
      code: "crashed",
      headline: `Crashed (${name})`,
      claims: [opening(`Crashed with ${name} (exit code ${code})${after}: ${issue}.`), ...notOom, ...abort],
      next: { do: "logs" },
    };
  }
  if (code === 126 || code === 127) return judgeShellFailure(container, opening, after);
  // With a reason of the CRI's beside it, -1 is what a Windows program returned.
  if (
    (code === -1 && state.reason === null) ||
    state.reason === "Unknown" ||
    (code === 255 && mayBeInterrupted(container, ran))
  )
    return judgeInterruption(container);

  const alias = signal
    ? ` (${signalName(signal)}, if it was a signal)`
    : code === UNSIGNED_MINUS_ONE
      ? " (-1, or 0xFFFFFFFF)"
      : "";
  const claims = [
    opening(`Exited with code ${code}${alias}${after}.`),
    ...notOom,
    ...(withReasons ? ownExitClaims(container, code, ran) : []),
  ];
  return { code: "app-error", headline: `Exited with code ${code}`, claims, next: { do: "logs" } };
}

function judgeShellFailure(container: Container, opening: (text: string) => Claim, after: string): Judgement {
  const { state, settings, mounts, at } = container;
  const what = state.exitCode === 127 ? "a command was not found" : "a command was not executable";
  const claims = [opening(`Exited with code ${state.exitCode}${after}, which is how a shell says that ${what}.`)];
  claims.push(
    ruledOut("The engine did start the first process, so the command is one that this process ran.", at.error),
  );
  const cover = mounts?.find(({ type, destination }) => type === "bind" && destination === settings.workingDir);
  if (cover)
    claims.push(
      cause(
        `A host folder is mounted over the working directory, ${cover.destination}, and hides whatever the image installed there.`,
        cover.at,
      ),
    );
  if (state.message) claims.push(cause(`Termination message: ${quoted(state.message)}.`, at.message));
  else if (!logOfLastRun(container)) claims.push(unknown("Which command it was is only in the log."));
  return {
    code: "command-failed",
    headline: state.exitCode === 127 ? "Command not found" : "Command not executable",
    claims,
    next: { do: "logs" },
  };
}

/** The CRI marks an interruption with the reason Unknown, and a run that is restarted over and over ends by itself. */
function mayBeInterrupted({ state }: Container, ran: number | null): boolean {
  return state.reason === null && state.status !== "restarting" && (ran === null || ran >= SHORTEST_RESTART_MS);
}

function judgeInterruption({ state, settings, at }: Container): Judgement {
  const isSure = state.exitCode === -1 || state.reason === "Unknown";
  const claims = isSure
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
  if (settings.restartPolicy === "no")
    claims.push(
      fix(
        "It has no restart policy. With `--restart unless-stopped` it would come back after a reboot.",
        at.restartPolicy,
      ),
    );
  return {
    code: "interrupted",
    headline: isSure ? "Interrupted" : "Probably interrupted",
    claims,
    next: { do: "engine-log" },
  };
}
