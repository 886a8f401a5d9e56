import { Graph } from "@/lib/graph/graph";
import { mountFinder } from "@/lib/graph/mounts";
import { displayName, type Container, type Mount } from "@/lib/model/container";
import { cite } from "@/lib/model/evidence";
import { currentSignals, failingLogs, fatalLineOf } from "@/lib/signals/current";
import { isAboutCall, type LogSignal } from "@/lib/signals/logs";
import { signalIn } from "@/lib/signals/signals";
import { quoted } from "@/lib/util/text";
import { formatBytes } from "@/lib/util/units";
import { architectureIssue } from "./architecture";
import { cause, type Issue, type Rule, type Target } from "./rule";
import {
  CONFIG_MISSING,
  DISK_FULL,
  EXECUTABLE_MISSING,
  MEMORY_LIMIT,
  NOT_EXECUTABLE,
  PORT_CONFLICT,
} from "./shared-causes";

const BAD_ARGUMENTS = cause(
  "bad-arguments",
  "Bad arguments",
  "The program rejects one of its flags or its subcommand.",
);
const PERMISSION_DENIED = cause("permission-denied", "Permission denied", "The program may not read or write a path.");

export const logged: Rule = { causes: [BAD_ARGUMENTS, PERMISSION_DENIED], container: loggedIssue };

function placeIn(container: Container, { text }: LogSignal): { place: string; mount: Mount | undefined } {
  const path = [...text.matchAll(/(?<=^|[\s"'(=:])\/[\w.@-][\w./@-]*/g)].at(-1)?.[0];
  const mount = path ? mountFinder(container.mounts ?? [])(path) : undefined;
  const kind = [mount?.readOnly && "read-only", mount?.type, "mount"].filter(Boolean).join(" ");
  const on = mount ? `, on the ${kind}${mount.destination === path ? "" : ` ${mount.destination}`}` : "";
  return { place: path ? ` at ${path}${on}` : "", mount };
}

/** What the end of its log says, where that is about the container itself. */
function loggedIssue(graph: Graph, target: Target): Issue | undefined {
  const { workload, container, name } = target;
  const { settings, command, state, at } = container;
  const signals = currentSignals(graph, container);
  // A rejected argument is followed by the program's usage, in which any words may stand.
  const signal =
    signals.find((each) => each.id === "bad-argument" && rejectedWord(container, each) >= 0) ??
    signals.find((each) => each.id !== "bad-argument" && !(each.isWarning && isAboutCall(each)));
  if (!signal) return undefined;
  const evidence = cite(container, signal.at);
  const said = `Its log says ${quoted(signal.text, 200)}.`;
  const issue = { isProven: true, subject: workload.reference, evidence, quoted: signal.at };
  const { place, mount } = placeIn(container, signal);
  switch (signal.id) {
    case "wrong-binary":
      return architectureIssue(graph, target, evidence);
    case "no-executable":
      if (signal.fromEnd > 2 && state.exitCode !== 127) return undefined;
      return {
        ...issue,
        cause: EXECUTABLE_MISSING,
        summary: `${name} cannot find a program that it runs. ${said}`,
        fix: "Check that the image has the file and its interpreter, that no mount covers it, and that a script has Unix line ends.",
      };
    case "not-executable":
      return {
        ...issue,
        cause: NOT_EXECUTABLE,
        summary: `${name} runs a file that is not executable. ${said}`,
        fix: "Give the file its execute bit (chmod +x) in the image or at the mount's source.",
      };
    case "bad-argument": {
      const index = rejectedWord(container, signal);
      const word = command?.argv[index]?.split("=")[0];
      const fatal = fatalLineOf(container);
      const reason = signalIn("log", fatal?.text)?.id === "bad-argument" ? undefined : fatal;
      return {
        ...issue,
        cause: BAD_ARGUMENTS,
        names: [word],
        summary: `${name} rejects its argument ${word}. ${said}${reason ? ` It also says ${quoted(reason.text, 200)}.` : ""}`,
        fix: `Correct or remove ${word}, going by the --help of this version of the image.`,
        evidence: [...evidence, ...cite(container, reason?.at, command?.at[index])],
      };
    }
    case "missing-variable": {
      const { variable } = signal.params;
      const isOtherKey =
        signal.text.includes("KeyError") &&
        !failingLogs(container).some(({ lines }) =>
          lines.slice(Math.max(0, signal.index - 8), signal.index).some((line) => line.includes("environ")),
        );
      if (isOtherKey || container.env?.some((each) => each.name === variable && each.value !== "")) return undefined;
      return {
        ...issue,
        cause: CONFIG_MISSING,
        names: [variable],
        summary: `${name} lacks ${variable ? `the variable ${variable}` : "a setting"}. ${said}`,
        fix: `Set ${variable ?? "it"} in the container's environment.`,
      };
    }
    case "heap":
      return {
        ...issue,
        cause: MEMORY_LIMIT,
        summary: `${name} runs out of its own heap. ${said}`,
        fix: `Raise the heap (-Xmx, --max-old-space-size)${settings.memory ? ` within its memory limit of ${formatBytes(settings.memory)}` : ""}, or look for a leak.`,
      };
    case "no-space":
      return {
        ...issue,
        cause: DISK_FULL,
        names: [mount?.destination],
        summary: `${name} has no space left${place}. ${said}`,
        fix: `Free space ${mount ? `on ${mount.destination}, or make it larger` : "where it writes"}.`,
        evidence: [...evidence, ...cite(container, mount?.at)],
      };
    // write(2) stops early on a file where the disk or a limit on its size is reached.
    case "short-write":
      return {
        ...issue,
        cause: DISK_FULL,
        isProven: false,
        summary: `${name} could write only part of its data${place}, which usually means that the disk is full. ${said}`,
        fix: "Check the free space, the quota and the file size limit where it writes.",
      };
    case "read-only":
    case "denied": {
      // Programs warn of much that they may not do, and go on.
      if (signal.fromEnd >= (place ? 10 : 2) || signal.isWarning) return undefined;
      if (/\b(bind|listen)/.test(signal.text) && !place)
        return {
          ...issue,
          cause: PERMISSION_DENIED,
          summary: `${name} may not listen on its port. ${said}`,
          fix: "Use a port above 1023, or give it the capability NET_BIND_SERVICE.",
        };
      return {
        ...issue,
        cause: PERMISSION_DENIED,
        isProven: signal.fromEnd < 5,
        names: [mount?.destination],
        summary: `${name}${settings.user ? `, as the user ${settings.user},` : ""} is denied access${place}. ${said}`,
        fix:
          signal.id === "read-only"
            ? "Mount something writable there, or have the program write elsewhere."
            : `Give its user access: change the owner or mode, ${graph.podOf(container) ? "set fsGroup, " : ""}or run as the owner.`,
        evidence: [...evidence, ...cite(container, mount?.at, at.user)],
      };
    }
    case "address-in-use":
      return listenIssue(graph, target, signal);
    default:
      return undefined;
  }
}

/** The position of the argument that a signal names, or -1. */
function rejectedWord({ command }: Container, { text }: LogSignal): number {
  const named = text
    .slice(text.search(/unknown|flag provided|unrecogni|invalid|illegal|bad option|no such|unexpected/i))
    .split(/[\s"'`‘’:,=\\]+/)
    .map((word) => word.replace(/^-+/, ""));
  const words = (command?.argv ?? []).map((word, i) =>
    i === 0 && !command?.partial ? "" : (word.replace(/^-+/, "").split("=")[0] ?? ""),
  );
  return words.indexOf(named.find((word) => word && words.includes(word)) ?? "\0");
}

function listenIssue(graph: Graph, { workload, container, name }: Target, { port, text, at }: LogSignal): Issue {
  const pod = graph.podOf(container);
  const isOnHost = container.settings.networkMode === "host";
  const neighbours = (
    pod && !isOnHost
      ? pod.containers
      : graph.scope.containers.filter(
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
    cause: PORT_CONFLICT,
    isProven: true,
    subject: workload.reference,
    quoted: holder ? undefined : at,
    summary: `${name} cannot listen${port ? ` on port ${port}` : ""}, which is already in use.${who || ` Its log says ${quoted(text, 200)}.`}`,
    fix: holder
      ? `Give ${displayName(holder)} or ${displayName(container)} another port.`
      : "Give it another port, or stop what holds this one in the same network namespace.",
    evidence: [...cite(container, at), ...(holder ? cite(holder, mentionIn(holder)) : [])],
  };
}
