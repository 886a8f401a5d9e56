import type { ReactElement, ReactNode } from "react";
import { CommandLine } from "@/components/ui/copy";
import { Empty } from "@/components/ui/states";
import { Prose } from "@/components/ui/text";
import { nextStep } from "@/lib/analysis/verdict/next-step";
import type { Container, ListName } from "@/lib/model/container";

/** How to get what this dump leaves out. */
function fullerDump(container: Container): { advice: string; command: string } {
  const { format, tool, source } = container;
  const inspect = nextStep(
    { ...container, tool: tool === "ctr" || tool === "runc" ? "nerdctl" : tool },
    { do: "inspect" },
  ).command;
  if (format === "docker-disk" && source.documents.every((document) => !("NetworkMode" in document))) {
    return {
      advice: "config.v2.json alone does not have it. Drop it together with the hostconfig.json beside it, or run:",
      command: inspect,
    };
  }
  if (format === "kubernetes-pod")
    return {
      advice: "A Pod does not have what comes from the image or the runtime. On its node, run:",
      command: `crictl inspect ${/^[0-9a-f]+$/.exec(container.id ?? "")?.[0].slice(0, 13) ?? "CONTAINER_ID"}`,
    };
  return { advice: "A whole dump from the runtime may have it:", command: inspect };
}

export function Unrecorded({ what, container }: { what: string; container: Container }): ReactElement {
  const { advice, command } = fullerDump(container);
  return (
    <Empty title={`This dump does not record ${what}`}>
      {advice}
      <CommandLine command={command} />
    </Empty>
  );
}

const GAPS = {
  declared: "Only what the Pod declares. The image and the kubelet add more.",
  cut: "This dump may lack some of them.",
};

/** Says so under a list that may lack entries. */
export function Incomplete({ container, list }: { container: Container; list: ListName }): ReactNode {
  const gap = container[list] && container.incomplete[list];
  const lacksOnlyTmpfs = list === "mounts" && container.format === "docker-disk" && !container.source.cutAt;
  return (
    gap && (
      <p className="border-t px-4 py-2.5 text-xs text-muted">
        <Prose
          text={
            lacksOnlyTmpfs
              ? "Mounts made with `--tmpfs` are not recorded here. They are in hostconfig.json."
              : GAPS[gap]
          }
        />
      </p>
    )
  );
}
