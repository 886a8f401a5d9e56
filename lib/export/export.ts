import { pairContainers } from "@/lib/compare/pairing";
import type { Container } from "@/lib/model/container";
import { mask } from "@/lib/redact/mask";
import { dockerRun } from "./docker-run";
import type { ExportFormat } from "./formats";
import { markdownReport } from "./markdown";

/** Writes containers as they are given: a masked secret becomes a `${NAME}` reference. A report compares with `before`. */
export async function exportContainers(
  containers: Container[],
  format: ExportFormat,
  before: Container[] = [],
): Promise<string> {
  switch (format) {
    case "docker-run":
      return dockerRun(containers);
    case "compose":
      return (await import("./compose")).composeFile(containers);
    case "markdown":
      return markdownReport(containers, before.length > 0 ? pairContainers(before, containers) : []);
  }
}

/** Exports all the containers of a snapshot, masked together with those of the earlier one unless `secrets` is set. */
export async function exportWhole(
  containers: Container[],
  format: ExportFormat,
  { secrets = false, before = [] }: { secrets?: boolean; before?: Container[] } = {},
): Promise<string> {
  const all = secrets ? [...containers, ...before] : await mask([...containers, ...before]);
  return exportContainers(all.slice(0, containers.length), format, all.slice(containers.length));
}
