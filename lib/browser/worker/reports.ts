import { investigate } from "@/lib/analysis/causes/causes";
import { linkedArgs, type LinkedArg } from "@/lib/analysis/container/arg-links";
import { findingsOf, type Finding } from "@/lib/analysis/container/findings";
import { mountUses, type MountUse } from "@/lib/analysis/container/mounts";
import type { Service } from "@/lib/analysis/container/services/service";
import { servicesOf } from "@/lib/analysis/container/services/services";
import { timelineOf, type Timeline } from "@/lib/analysis/container/timeline";
import { verdictOf, type Verdict } from "@/lib/analysis/container/verdict/verdict";
import { markedLogs, type MarkedLog } from "@/lib/analysis/dashboard/logs";
import { summaryOf, type Summary } from "@/lib/analysis/summary";
import type { ExportFormat } from "@/lib/export/formats";
import { shellWord } from "@/lib/export/shell";
import type { Container, ListName } from "@/lib/model/container";
import { containerAt, positionsOf } from "@/lib/model/keys";
import type { NextStep } from "@/lib/model/step";
import { formatFor, nextStep } from "@/lib/runtimes/registry";
import { troubledSnapshot } from "./dashboard";
import { maskFor } from "./masking";
import { containerFor, snapshotFor } from "./snapshots";

/** Everything that the views show of one container. */
export interface Report {
  container: Container;
  summary: Summary;
  verdict: Verdict;
  findings: Finding[];
  timeline: Timeline;
  args: LinkedArg[];
  commandLine: string;
  services: Service[];
  mounts: MountUse[];
  /** The current run's first. */
  logs: MarkedLog[];
  /** How to get what this dump leaves out. */
  fullerDump: NextStep;
  /** Why a list may lack entries. */
  gaps: Partial<Record<ListName, string>>;
  documentNames: string[];
  /** Whether masking hid anything that can be revealed. */
  isMasked: boolean;
}

export async function report(id: string, key: string, reveal: boolean): Promise<Report> {
  const mask = await maskFor([id], reveal);
  const original = await containerFor(id, key);
  const container = mask.container(original);
  const services = servicesOf(container);
  // A container that runs well is shown without waiting for the rest of a large snapshot.
  const isCalm =
    container.state.status === "running" &&
    container.state.ready !== false &&
    !container.state.restartCount &&
    container.state.health?.status !== "unhealthy" &&
    !container.workload?.pod;
  const troubled = isCalm ? undefined : await troubledSnapshot(id, reveal);
  const itself = troubled && containerAt(troubled, key);
  return {
    container,
    summary: summaryOf(container, key),
    verdict: itself
      ? verdictOf(itself, investigate(troubled).involvements.get(itself), positionsOf(troubled))
      : verdictOf(container),
    findings: findingsOf(container),
    timeline: timelineOf(container),
    args: linkedArgs(container, services),
    commandLine: container.command?.argv.map(shellWord).join(" ") ?? "",
    services,
    mounts: mountUses(container),
    logs: markedLogs(container),
    fullerDump: nextStep(container, { do: "fuller-dump" }),
    gaps: gapsOf(container),
    documentNames: container.source.documents.map(({ attachment }, i) =>
      typeof attachment === "string" ? attachment : (formatFor(container).documentNames?.[i] ?? "dump"),
    ),
    isMasked: container !== original,
  };
}

const GAPS = {
  declared: "Only what the Pod declares. The image and the kubelet add more.",
  cut: "This dump may lack some of them.",
};

function gapsOf(container: Container): Report["gaps"] {
  const gaps = Object.entries(container.incomplete) as [ListName, keyof typeof GAPS][];
  return Object.fromEntries(
    gaps
      .filter(([list]) => container[list])
      .map(([list, gap]) => [list, formatFor(container).gapIn?.(container, list) ?? GAPS[gap]]),
  );
}

/** A snapshot, or one container of it. */
export interface Selection {
  id: string;
  key?: string;
}

export async function selected({ id, key }: Selection): Promise<Container[]> {
  return key === undefined ? (await snapshotFor(id)).containers : [await containerFor(id, key)];
}

export async function exportText(
  selection: Selection,
  format: ExportFormat,
  secrets: boolean,
  before?: Selection,
): Promise<string> {
  const { exportContainers } = await import("@/lib/export/export");
  const mask = await maskFor([selection.id, before?.id ?? selection.id], secrets);
  const earlier = before && (await selected(before)).map(mask.container);
  if (format !== "markdown") return exportContainers((await selected(selection)).map(mask.container), format, earlier);
  const snapshot = mask.snapshot(await snapshotFor(selection.id));
  const containers =
    selection.key === undefined ? snapshot.containers : [containerAt(snapshot, selection.key) ?? []].flat();
  return exportContainers(containers, format, earlier, snapshot);
}
