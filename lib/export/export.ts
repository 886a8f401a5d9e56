import { pairContainers } from "@/lib/compare/pairing";
import type { Container } from "@/lib/model/container";
import { mask } from "@/lib/redact/mask";
import { dockerRun } from "./docker-run";
import type { ExportFormat } from "./formats";
import { markdownReport } from "./markdown";

export interface ExportOptions {
  /** Write secrets out, instead of as `${NAME}` references. */
  secrets?: boolean;
  /** Earlier containers, for a report to compare with. */
  before?: Container[];
}

export async function exportContainers(
  containers: Container[],
  format: ExportFormat,
  { secrets = false, before = [] }: ExportOptions = {},
): Promise<string> {
  const all = secrets ? [...containers, ...before] : await mask([...containers, ...before]);
  const [current, earlier] = [all.slice(0, containers.length), all.slice(containers.length)];
  switch (format) {
    case "docker-run":
      return dockerRun(current);
    case "compose":
      return (await import("./compose")).composeFile(current);
    case "markdown":
      return markdownReport(current, earlier.length > 0 ? pairContainers(earlier, current) : []);
  }
}
