import { imageOf } from "@/lib/analysis/images";
import { hasFailed, type Container } from "@/lib/model/container";
import type { Citation } from "@/lib/model/source";
import { formatBytes } from "@/lib/util/units";
import { endingPhrase } from "../../container/verdict/ending";
import { judge, outcomeOf } from "../../container/verdict/judge";
import { quoted } from "../../container/verdict/judgement";
import { hasOom, survivedOomClaim } from "../../container/verdict/oom";
import { isAboutCall } from "../../logs/complaints";
import { tellingLine } from "../../logs/fatal-lines";
import { withoutTimestamp } from "../../logs/timestamps";
import { cite, type Fault, type Patient } from "../fault";
import { failingLogs, failingProbes, lastComplaints, wasKilled } from "../illness";
import type { Scene } from "../scene";

// Faults of a program that did start, which lie in the container itself.

export function memoryFault({ unit, container, name }: Patient, evidence: Citation[], isAtStart = false): Fault {
  const { memory } = container.settings;
  const limit = memory ? formatBytes(memory) : null;
  const happens = isAtStart ? "is killed for its memory before it can start" : "runs out of memory";
  return {
    code: "memory-limit",
    isProven: true,
    subject: unit.reference,
    summary: limit
      ? `${name} ${happens} at its limit of ${limit}.`
      : `${name} ${happens}. ${memory === undefined ? "Its limit is not recorded." : "It has no limit of its own, so its host or a limit above it ran out."}`,
    fix: limit
      ? `Raise its memory limit above ${limit}${isAtStart ? "" : ", or make the program use less"}.`
      : "Find what uses the memory, and give it a limit.",
    evidence: [...evidence, ...cite(container, container.at.memory)],
  };
}

export function outOfMemory(_: Scene, patient: Patient): Fault | undefined {
  const { container } = patient;
  const { state, at } = container;
  if (state.status === "running")
    return state.previous?.oomKilled ? memoryFault(patient, cite(container, at["previous.reason"])) : undefined;
  const { code } = outcomeOf(container);
  const isFatal = code === "oom-killed" || (code === "crash-loop" && hasOom(container) && !survivedOomClaim(container));
  return isFatal ? memoryFault(patient, cite(container, at.oomKilled, at.exitCode)) : undefined;
}

export function endedPod(scene: Scene, { unit, container, name }: Patient): Fault | undefined {
  const { podProblem } = container.state;
  if (!podProblem || scene.podOf(container)?.phase !== "Failed") return undefined;
  return {
    code: "pod-ended",
    isProven: true,
    subject: unit.reference,
    summary: `The Pod of ${name} has failed with the reason ${podProblem.reason}${podProblem.message ? `: ${quoted(podProblem.message)}` : ""}.`,
    fix: usualFix(container) ?? "Mend what the reason names, then make the Pod again.",
    evidence: cite(container, container.at.podProblem),
  };
}

const usualFix = (container: Container): string | undefined =>
  judge(container).claims.find(({ kind }) => kind === "fix")?.text;

/** The 32-bit programs that a 64-bit host can usually run. */
const ALSO_RUNS: Record<string, string> = { amd64: "386", arm64: "arm" };

export function architectureFault(scene: Scene, { unit, container, name }: Patient, evidence: Citation[]): Fault {
  // A tag may have moved on to another image since, so it counts only where the container's own is not captured.
  const image =
    imageOf(scene.scope, container) ?? scene.all("image").find(({ tags }) => tags.includes(container.image ?? ""));
  const host = scene.find("Node", null, scene.podOf(container)?.node ?? null) ?? scene.all("host")[0];
  const [built, runs] = [image?.architecture, host?.architecture];
  return {
    code: "wrong-architecture",
    isProven: Boolean(built && runs && built !== runs && built !== ALSO_RUNS[runs]),
    subject: unit.reference,
    ...architectureWords(name, container, built, runs),
    evidence: [
      ...evidence,
      ...(image ? cite(image, image.at.architecture) : []),
      ...(host ? cite(host, host.at.architecture) : []),
    ],
  };
}

function architectureWords(
  name: string,
  { image }: Container,
  built: string | null | undefined,
  runs: string | null | undefined,
): Pick<Fault, "summary" | "fix"> {
  const platform = runs ? `linux/${runs}` : "the host's platform";
  const fails = `${name} fails with “exec format error”`;
  if (!built || !runs)
    return {
      summary: `${fails}: its program is built for another CPU${runs ? ` than the host's ${runs}` : ""}, or is a script with no #! line.`,
      fix: `Check the script's first line. If it has a #!, build or pull the image for ${platform}.`,
    };
  if (built === runs)
    return {
      summary: `${fails}, although its image is marked ${built} like its host: the program in it is built for another CPU, or is a script with no #! line.`,
      fix: `Check the script's first line, or that the build compiles the program for ${platform}.`,
    };
  return {
    summary: `The image ${image} of ${name} is built for ${built}, and its host is ${runs}.`,
    fix: `Build or pull the image for ${platform}.`,
  };
}

export function fatalLineOf(container: Container): { text: string; evidence: Citation[] } | undefined {
  for (const { lines, at } of failingLogs(container)) {
    const line = tellingLine(lines);
    if (line)
      return { text: withoutTimestamp(lines[line.index] ?? ""), evidence: cite(container, `${at}/${line.index}`) };
  }
  return undefined;
}

/** The last resort: that it fails is known, and why is not. */
export function programFault(scene: Scene, { unit, container, name }: Patient): Fault {
  const { state, at } = container;
  const probe = scene.latest(failingProbes(scene, container), /./);
  const [log] = failingLogs(container);
  const lastIndex = log?.lines.findLastIndex((line) => withoutTimestamp(line).trim() !== "") ?? -1;
  const complaint = lastComplaints(container).find((each) => isAboutCall(each) || each.fromEnd < 2);
  const isUp = state.status === "running";
  const fatal = complaint ? { text: complaint.text, evidence: cite(container, complaint.at) } : fatalLineOf(container);
  const last =
    log && lastIndex >= 0 && !isUp
      ? { text: withoutTimestamp(log.lines[lastIndex] ?? ""), evidence: cite(container, `${log.at}/${lastIndex}`) }
      : undefined;
  const check = state.health?.status === "unhealthy" ? state.health.probes.at(-1)?.output.trim() : undefined;
  const what =
    !isUp && !(probe && wasKilled(scene, container))
      ? `is down. ${judge(container).claims[0]?.text.replace(/\.$/, "")}`
      : probe
        ? `fails its probe: ${quoted(probe.message ?? "", 200)}`
        : state.health?.status === "unhealthy"
          ? `fails its health check${check ? `: ${quoted(check, 200)}` : ""}`
          : state.previous && hasFailed(state.previous)
            ? `is up again after it ${endingPhrase(state.previous)}`
            : state.ready === false
              ? "is up, and not ready"
              : "keeps being restarted";
  const line = fatal ?? (probe ? undefined : last);
  return {
    code: "program-failed",
    isProven: false,
    subject: unit.reference,
    summary: `${name} ${what}.${line ? ` Its log ${fatal ? "says" : "ends with"} ${quoted(line.text, 200)}.` : ""}`,
    fix:
      usualFix(container) ??
      (log
        ? "Start from the end of its log, and from what changed since it last worked."
        : "Its log is not in the dump. Add it, and the cause may be named."),
    evidence: [
      ...(line?.evidence ?? []),
      ...cite(
        container,
        probe?.at,
        isUp && state.ready === false ? at.ready : undefined,
        at.status,
        isUp ? at.restartCount : at.exitCode,
      ),
    ],
  };
}
