import { displayName, hasFailed, type Container, type Mount } from "@/lib/model/container";
import type { Citation } from "@/lib/model/source";
import { formatBytes } from "@/lib/util/units";
import { endingPhrase } from "../../container/verdict/ending";
import { judge, outcomeOf } from "../../container/verdict/judge";
import { quoted } from "../../container/verdict/judgement";
import { hasOom, survivedOomClaim } from "../../container/verdict/oom";
import { isAboutCall, type Complaint } from "../../logs/complaints";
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

const ARCHITECTURES: Record<string, string> = { x86_64: "amd64", aarch64: "arm64" };

export function architectureFault(scene: Scene, { unit, container, name }: Patient, evidence: Citation[]): Fault {
  const image = scene
    .all("image")
    .find(({ uid, tags }) => uid === container.imageId || tags.includes(container.image ?? ""));
  const host = scene.find("Node", null, scene.podOf(container)?.node ?? null) ?? scene.all("host")[0];
  const [built, runs] = [image?.architecture, host?.architecture].map((each) => each && (ARCHITECTURES[each] ?? each));
  const differs = Boolean(built && runs && built !== runs);
  return {
    code: "wrong-architecture",
    isProven: differs,
    subject: unit.reference,
    summary: differs
      ? `The image ${container.image} of ${name} is built for ${built}, and its host is ${runs}.`
      : `${name} fails with “exec format error”: its program is built for another CPU${runs ? ` than the host's ${runs}` : ""}, or is a script with no #! line.`,
    fix: `${differs ? "Build" : "Check the script's first line. If it has a #!, build"} or pull the image for ${runs ? `linux/${runs}` : "the host's platform"}.`,
    evidence: [
      ...evidence,
      ...(image ? cite(image, image.at.architecture) : []),
      ...(host ? cite(host, host.at.architecture) : []),
    ],
  };
}

function mountAt({ mounts }: Container, path: string): Mount | undefined {
  return mounts
    ?.filter(({ destination }) => `${path}/`.startsWith(`${destination.replace(/\/$/, "")}/`))
    .sort((a, b) => b.destination.length - a.destination.length)[0];
}

function placeIn(container: Container, { text }: Complaint): { place: string; mount: Mount | undefined } {
  const path = [...text.matchAll(/(?<=^|[\s"'(=:])\/[\w.@-][\w./@-]*/g)].at(-1)?.[0];
  const mount = path ? mountAt(container, path) : undefined;
  const kind = [mount?.readOnly && "read-only", mount?.type, "mount"].filter(Boolean).join(" ");
  const on = mount ? `, on the ${kind}${mount.destination === path ? "" : ` ${mount.destination}`}` : "";
  return { place: path ? ` at ${path}${on}` : "", mount };
}

/** What the end of its log says, where that is about the container itself. */
export function loggedFault(scene: Scene, patient: Patient): Fault | undefined {
  const { unit, container, name } = patient;
  const { settings, command, state, at } = container;
  const complaints = lastComplaints(container);
  // A rejected argument is followed by the program's usage, in which any words may stand.
  const complaint =
    complaints.find((each) => each.kind === "bad-argument" && rejectedWord(container, each) >= 0) ??
    complaints.find(({ kind }) => kind !== "bad-argument");
  if (!complaint) return undefined;
  const evidence = cite(container, complaint.at);
  const said = `Its log says ${quoted(complaint.text, 200)}.`;
  const fault = { isProven: true, subject: unit.reference, evidence };
  const { place, mount } = placeIn(container, complaint);
  switch (complaint.kind) {
    case "exec-format":
      return architectureFault(scene, patient, evidence);
    case "no-executable":
      if (complaint.fromEnd > 2 && state.exitCode !== 127) return undefined;
      return {
        ...fault,
        code: "executable-missing",
        summary: `${name} cannot find a program that it runs. ${said}`,
        fix: "Check that the image has the file and its interpreter, that no mount covers it, and that a script has Unix line ends.",
      };
    case "bad-argument": {
      const index = rejectedWord(container, complaint);
      const word = command?.argv[index]?.split("=")[0];
      return {
        ...fault,
        code: "bad-arguments",
        summary: `${name} rejects its argument ${word}. ${said}`,
        fix: `Correct or remove ${word}, going by the --help of this version of the image.`,
        evidence: [...evidence, ...cite(container, command?.at[index])],
      };
    }
    case "missing-variable": {
      const variable = /\b[A-Z][A-Z\d]*(_[A-Z\d]+)+\b/.exec(complaint.text)?.[0];
      const isOtherKey =
        complaint.text.includes("KeyError") &&
        !failingLogs(container).some(({ lines }) =>
          lines.slice(Math.max(0, complaint.index - 8), complaint.index).some((line) => line.includes("environ")),
        );
      if (isOtherKey || container.env?.some((each) => each.name === variable && each.value !== "")) return undefined;
      return {
        ...fault,
        code: "config-missing",
        summary: `${name} lacks ${variable ? `the variable ${variable}` : "a setting"}. ${said}`,
        fix: `Set ${variable ?? "it"} in the container's environment.`,
      };
    }
    case "heap":
      return {
        ...fault,
        code: "memory-limit",
        summary: `${name} runs out of its own heap. ${said}`,
        fix: `Raise the heap (-Xmx, --max-old-space-size)${settings.memory ? ` within its memory limit of ${formatBytes(settings.memory)}` : ""}, or look for a leak.`,
      };
    case "no-space":
      return {
        ...fault,
        code: "disk-full",
        summary: `${name} has no space left${place}. ${said}`,
        fix: `Free space ${mount ? `on ${mount.destination}, or make it larger` : "where it writes"}.`,
        evidence: [...evidence, ...cite(container, mount?.at)],
      };
    case "denied": {
      // Programs warn of much that they may not do, and go on.
      if (complaint.fromEnd >= (place ? 10 : 2) || complaint.isWarning) return undefined;
      if (/\b(bind|listen)/.test(complaint.text) && !place)
        return {
          ...fault,
          code: "permission-denied",
          summary: `${name} may not listen on its port. ${said}`,
          fix: "Use a port above 1023, or give it the capability NET_BIND_SERVICE.",
        };
      const isReadOnly = /read-only|EROFS/i.test(complaint.text);
      return {
        ...fault,
        code: "permission-denied",
        isProven: complaint.fromEnd < 5,
        summary: `${name}${settings.user ? `, as the user ${settings.user},` : ""} is denied access${place}. ${said}`,
        fix: isReadOnly
          ? "Mount something writable there, or have the program write elsewhere."
          : `Give its user access: change the owner or mode, ${scene.podOf(container) ? "set fsGroup, " : ""}or run as the owner.`,
        evidence: [...evidence, ...cite(container, mount?.at, at.user)],
      };
    }
    case "address-in-use":
      return listenFault(scene, patient, complaint);
    default:
      return undefined;
  }
}

/** The position of the argument that a complaint names, or -1. */
function rejectedWord({ command }: Container, { text }: Complaint): number {
  const named = text
    .slice(text.search(/unknown|flag provided|unrecogni|invalid|illegal|bad option|no such|unexpected/i))
    .split(/[\s"'`‘’:,=\\]+/)
    .map((word) => word.replace(/^-+/, ""));
  const words = (command?.argv ?? []).map((word, i) =>
    i === 0 && !command?.partial ? "" : (word.replace(/^-+/, "").split("=")[0] ?? ""),
  );
  return words.indexOf(named.find((word) => word && words.includes(word)) ?? "\0");
}

function listenFault(scene: Scene, { unit, container, name }: Patient, { port, text, at }: Complaint): Fault {
  const pod = scene.podOf(container);
  const isOnHost = container.settings.networkMode === "host";
  const neighbours = (
    pod && !isOnHost
      ? pod.containers
      : scene.snapshot.containers.filter(
          ({ settings }) => isOnHost && settings.networkMode === "host" && settings.node === container.settings.node,
        )
  ).filter((other) => other !== container && other.state.status === "running");
  const mention = new RegExp(String.raw`\b${port}\b`);
  const mentionIn = ({ ports, env, command }: Container) =>
    ports?.find((each) => each.port === port)?.at ??
    env?.find(({ value }) => mention.test(value ?? ""))?.at ??
    command?.at[command.argv.findIndex((word) => mention.test(word))];
  const holder = port ? neighbours.find(mentionIn) : undefined;
  const who = holder ? ` ${displayName(holder)}, which shares its network, is set to use that port too.` : "";
  return {
    code: "port-conflict",
    isProven: true,
    subject: unit.reference,
    summary: `${name} cannot listen${port ? ` on port ${port}` : ""}, which is already in use.${who || ` Its log says ${quoted(text, 200)}.`}`,
    fix: holder
      ? `Give ${displayName(holder)} or ${displayName(container)} another port.`
      : "Give it another port, or stop what holds this one in the same network namespace.",
    evidence: [...cite(container, at), ...(holder ? cite(holder, mentionIn(holder)) : [])],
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
