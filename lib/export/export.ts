import type { SnapshotComparison } from "@/lib/compare/comparison";
import type { Container } from "@/lib/model/container";
import type { Snapshot } from "@/lib/model/snapshot";
import { maskSnapshots } from "@/lib/redact/mask";
import { withoutConfigFiles } from "@/lib/share/config-files";
import type { ExportFormat } from "./formats";

/**
 * Writes containers as they are given: a masked secret becomes a `${NAME}` reference. A report ends in the
 * `comparison`, and has the causes of the `snapshot` that the containers are from.
 */
export async function exportContainers(
  containers: Container[],
  format: ExportFormat,
  snapshot?: Snapshot,
  comparison?: SnapshotComparison,
): Promise<string> {
  switch (format) {
    case "docker-run":
      return (await import("./docker-run")).dockerRun(containers);
    case "compose":
      return (await import("./compose")).composeFile(containers);
    case "markdown":
      return (await import("./markdown")).markdownReport(containers, snapshot, comparison);
  }
}

/** Exports a whole snapshot, masked together with the earlier one unless `secrets` is set. Only a comparison would quote a configuration file. */
export async function exportWhole(
  snapshot: Snapshot,
  format: ExportFormat,
  { secrets = false, before }: { secrets?: boolean; before?: Snapshot } = {},
): Promise<string> {
  const both = before ? [snapshot, before] : [snapshot];
  const [current = snapshot, earlier] = secrets
    ? both
    : await maskSnapshots(both).then((masked) => (before ? withoutConfigFiles(masked) : masked));
  return exportContainers(
    current.containers,
    format,
    current,
    earlier && format === "markdown"
      ? (await import("@/lib/compare/comparison")).compareSnapshots(earlier, current)
      : undefined,
  );
}
