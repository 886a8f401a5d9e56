import { quote } from "shlex";
import type { Container } from "@/lib/model/container";

export type Step =
  | {
      do:
        | "logs"
        | "kernel-log"
        | "engine-log"
        | "events"
        | "health"
        | "describe"
        | "start"
        | "unpause"
        | "remove"
        | "inspect"
        | "image"
        | "networks"
        | "volumes"
        | "addresses"
        | "disk"
        | "gpu";
    }
  | { do: "find-port"; port: string }
  | { do: "list-path"; path: string };

export interface NextStep {
  command: string;
  purpose: string;
}

/** A word from the dump, safe in a shell and never taken for an option. */
function word(text: string | null | undefined, fallback: string): string {
  return text && !text.startsWith("-") && !/[\0-\x1f\x7f]/.test(text) ? quote(text) : fallback;
}

/** The command to run next, filled in for this container and its runtime. */
export function nextStep(container: Container, step: Step): NextStep {
  const { tool, workload, state, logPath } = container;
  const pod = workload?.kind === "pod" && workload.role !== "sandbox" ? workload : null;
  const kubectl = `kubectl${pod?.group ? ` -n ${word(pod.group, "NAMESPACE")}` : ""}`;
  const podName = word(pod?.pod, "POD");
  const target = word(
    tool === "crictl" || tool === "ctr" ? container.id : (container.name ?? container.id?.slice(0, 12)),
    "CONTAINER",
  );
  const describe = { command: `${kubectl} describe pod ${podName}`, purpose: "Read the Pod's events" };
  const unix = (instant: string | null, offset: number): number | null =>
    instant ? Math.floor(Date.parse(instant) / 1000) + offset : null;
  const [since, until] = [unix(state.finishedAt, -120), unix(state.finishedAt, 60)];
  const around = since === null ? "" : ` --since @${since} --until @${until}`;
  const unit = tool === "docker" || tool === "podman" ? tool : "containerd";

  switch (step.do) {
    case "logs": {
      const purpose = "Read the end of its log";
      if (pod) {
        const previous =
          state.status === "restarting" ||
          state.previous ||
          (tool !== "kubectl" && state.status === "exited" && state.restartCount);
        const isCurrent = tool === "kubectl" && state.status === "exited";
        return {
          command: `${kubectl} logs ${podName} -c ${word(pod.name, "CONTAINER")}${previous && !isCurrent ? " --previous" : ""}`,
          purpose,
        };
      }
      // Whoever has only the file on disk may have no engine to ask.
      if (container.format === "docker-disk" && logPath)
        return { command: `sudo tail -n 200 ${word(logPath, "LOG")}`, purpose };
      return { command: `${tool === "ctr" || tool === "runc" ? "nerdctl" : tool} logs --tail 200 ${target}`, purpose };
    }
    case "kernel-log":
      return {
        command: `sudo journalctl -k${around} | grep -iE 'oom|killed process'`,
        purpose: `See what the kernel killed, on the ${pod ? "node" : "host"}`,
      };
    case "engine-log":
      if (pod) return describe;
      if (state.error)
        return { command: `sudo journalctl -u ${unit} -n 100`, purpose: "Read the end of the engine's log" };
      return {
        command: `last -x reboot | head -n 3; sudo journalctl -u ${unit}${around}`,
        purpose: "See the host's reboots and the engine's log",
      };
    case "events":
      if (pod || tool === "crictl") return describe;
      if (tool !== "docker" && tool !== "podman") return nextStep(container, { do: "kernel-log" });
      return {
        command: `${tool} events --filter container=${target} --since ${since ?? "24h"} --until ${until ?? "0s"}`,
        purpose: "See whether a stop or kill came through the engine",
      };
    case "health":
      return {
        command: `${tool} inspect --format '{{json .State.Health}}' ${target}`,
        purpose: "Read the latest probes",
      };
    case "describe":
      return describe;
    case "start":
    case "unpause":
      return pod
        ? describe
        : {
            command: `${tool === "ctr" ? `ctr task ${step.do === "start" ? "start" : "resume"}` : `${tool} ${step.do}`} ${target}`,
            purpose: step.do === "start" ? "Start it" : "Let it go on",
          };
    case "remove":
      return { command: `${tool} rm -f ${target}`, purpose: "Remove it, and see the error if that fails again" };
    case "inspect":
      if (tool === "kubectl")
        return { command: `${kubectl} get pod ${podName} -o json`, purpose: "Make a dump that has the state" };
      return {
        command: tool === "ctr" ? "ctr task ls" : tool === "runc" ? "sudo runc list" : `${tool} inspect ${target}`,
        purpose: "Get its state",
      };
    case "image":
      if (pod) return describe;
      return {
        command: `${tool} run --rm -it --entrypoint sh ${word(container.image, "IMAGE")}`,
        purpose: "Look inside the image",
      };
    case "networks":
      return pod ? describe : { command: `${tool} network ls`, purpose: "See which networks exist" };
    case "volumes": {
      const names = container.mounts?.flatMap(({ type, name }) =>
        type === "volume" && name ? word(name, "VOLUME") : [],
      );
      return pod
        ? describe
        : { command: `${tool} volume inspect ${names?.join(" ") || "VOLUME"}`, purpose: "See what its volumes mount" };
    }
    case "addresses":
      return { command: "ip -brief address", purpose: "See which addresses the host has" };
    case "disk":
      return { command: "df -h; df -i", purpose: `See which disk is full, on the ${pod ? "node" : "host"}` };
    case "gpu":
      return {
        command: "nvidia-smi -L; nvidia-ctk --version",
        purpose: "Check the GPU driver and the container toolkit on the host",
      };
    case "find-port":
      return { command: `sudo ss -tulpn 'sport = :${Number(step.port)}'`, purpose: "See what holds the port" };
    case "list-path":
      return { command: `ls -ld ${word(step.path, "PATH")}`, purpose: "Check that path on the host" };
  }
}
