import { quote } from "shlex";
import type { Container } from "@/lib/model/container";
import type { NextStep, Step } from "@/lib/model/step";

/** A word from the dump, safe in a shell and never taken for an option. */
export function shellArgument(text: string | null | undefined, fallback: string): string {
  return text && !text.startsWith("-") && !/[\0-\x1f\x7f]/.test(text) ? quote(text) : fallback;
}

/** The minutes around a container's end, in seconds since the epoch. */
export function aroundTheEnd({ state: { finishedAt } }: Container): { since: number; until: number } | null {
  const end = finishedAt && Math.floor(Date.parse(finishedAt) / 1000);
  return end ? { since: end - 120, until: end + 60 } : null;
}

function journalRange(container: Container): string {
  const range = aroundTheEnd(container);
  return range ? ` --since @${range.since} --until @${range.until}` : "";
}

export const READ_LOG = "Read the end of its log";
export const FULLER_DUMP = "A whole dump from the runtime may have it";

interface Engine {
  /** A tool with Docker's subcommands. */
  tool: string;
  /** The engine's systemd unit. */
  unit: string;
  /** How that tool addresses the container. */
  target?: string | null;
}

/** The command for a step in the words that Docker's client and those modelled on it share, or one for the host. */
export function usualStep(container: Container, step: Step, engine: Engine): NextStep {
  const { tool, unit } = engine;
  const target = shellArgument(engine.target ?? container.name ?? container.id?.slice(0, 12), "CONTAINER");
  const host = container.workload?.kind === "pod" ? "node" : "host";
  switch (step.do) {
    case "logs":
      return { command: `${tool} logs --tail 200 ${target}`, purpose: READ_LOG };
    case "events":
    case "kernel-log":
      return {
        command: `sudo journalctl -k${journalRange(container)} | grep -iE 'oom|killed process'`,
        purpose: `See what the kernel killed, on the ${host}`,
      };
    case "describe":
    case "engine-log":
      return container.state.error
        ? { command: `sudo journalctl -u ${unit} -n 100`, purpose: "Read the end of the engine's log" }
        : {
            command: `last -x reboot | head -n 3; sudo journalctl -u ${unit}${journalRange(container)}`,
            purpose: "See the host's reboots and the engine's log",
          };
    case "health":
      return {
        command: `${tool} inspect --format '{{json .State.Health}}' ${target}`,
        purpose: "Read the latest probes",
      };
    case "start":
      return { command: `${tool} start ${target}`, purpose: "Start it" };
    case "unpause":
      return { command: `${tool} unpause ${target}`, purpose: "Let it go on" };
    case "remove":
      return { command: `${tool} rm -f ${target}`, purpose: "Remove it, and see the error if that fails again" };
    case "inspect":
      return { command: `${tool} inspect ${target}`, purpose: "Get its state and its whole configuration" };
    case "fuller-dump":
      return { command: `${tool} inspect ${target}`, purpose: FULLER_DUMP };
    case "image":
      return {
        command: `${tool} run --rm -it --entrypoint sh ${shellArgument(container.image, "IMAGE")}`,
        purpose: "Look inside the image",
      };
    case "networks":
      return { command: `${tool} network ls`, purpose: "See which networks exist" };
    case "volumes": {
      const names = container.mounts?.flatMap(({ type, name }) =>
        type === "volume" && name ? shellArgument(name, "VOLUME") : [],
      );
      return {
        command: `${tool} volume inspect ${names?.join(" ") || "VOLUME"}`,
        purpose: "See what its volumes mount",
      };
    }
    case "addresses":
      return { command: "ip -brief address", purpose: "See which addresses the host has" };
    case "disk":
      return { command: "df -h; df -i", purpose: `See which disk is full, on the ${host}` };
    case "gpu":
      return {
        command: "nvidia-smi -L; nvidia-ctk --version",
        purpose: "Check the GPU driver and the container toolkit on the host",
      };
    case "find-port":
      return { command: `sudo ss -tulpn 'sport = :${Number(step.port)}'`, purpose: "See what holds the port" };
    case "list-path":
      return { command: `ls -ld ${shellArgument(step.path, "PATH")}`, purpose: "Check that path on the host" };
  }
}
