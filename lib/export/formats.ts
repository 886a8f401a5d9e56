export const EXPORT_FORMATS = ["docker-run", "compose", "markdown"] as const;
export type ExportFormat = (typeof EXPORT_FORMATS)[number];

export const EXPORT_FILES: Record<ExportFormat, { label: string; name: string }> = {
  "docker-run": { label: "docker run", name: "run.sh" },
  compose: { label: "Compose file", name: "compose.yaml" },
  markdown: { label: "Incident report", name: "report.md" },
};
