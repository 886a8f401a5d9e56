import { linkedArgs, type LinkedArg } from "@/lib/analysis/arg-links";
import { findingsOf, type Finding } from "@/lib/analysis/findings";
import { fatalLines, type FatalLine } from "@/lib/analysis/log";
import { mountUses, type MountUse } from "@/lib/analysis/mounts";
import { placeOfMatch } from "@/lib/analysis/search";
import type { Service } from "@/lib/analysis/services/service";
import { servicesOf } from "@/lib/analysis/services/services";
import { sharedMounts, type SharedMount } from "@/lib/analysis/shared-mounts";
import { stackOf, type Stack } from "@/lib/analysis/stack";
import { keysOf, summaryOf, type Summary } from "@/lib/analysis/summary";
import { timelineOf, type Timeline } from "@/lib/analysis/timeline";
import { verdictOf, type Verdict } from "@/lib/analysis/verdict/verdict";
import type { ExportFormat } from "@/lib/export/formats";
import { shellWord } from "@/lib/export/shell";
import type { Container } from "@/lib/model/container";
import { maskFor } from "./masking";
import { containerFor, dumpFor } from "./snapshots";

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
  fatalLines: FatalLine[];
  /** Whether masking hid anything that can be revealed. */
  isMasked: boolean;
}

export async function report(id: string, key: string, reveal: boolean): Promise<Report> {
  const mask = await maskFor([id], reveal);
  const original = await containerFor(id, key);
  const container = mask(original);
  const services = servicesOf(container);
  return {
    container,
    summary: summaryOf(container, key),
    verdict: verdictOf(container),
    findings: findingsOf(container),
    timeline: timelineOf(container),
    args: linkedArgs(container, services),
    commandLine: container.command?.argv.map(shellWord).join(" ") ?? "",
    services,
    mounts: mountUses(container),
    fatalLines: fatalLines(container.log?.lines ?? []),
    isMasked: container !== original,
  };
}

/** For each container that has the text in its env, args, mounts or labels: where. */
export async function search(id: string, query: string): Promise<Map<string, string>> {
  const dump = await dumpFor(id);
  const keyOf = keysOf(dump);
  return new Map(
    dump.containers.flatMap((container) => {
      const place = placeOfMatch(container, query);
      return place ? [[keyOf(container), place] as const] : [];
    }),
  );
}

export async function stack(id: string): Promise<Stack & { sharedMounts: SharedMount[] }> {
  const dump = await dumpFor(id);
  const containers = dump.containers.map(await maskFor([id]));
  const keys = dump.containers.map(keysOf(dump));
  const byContainer = new Map(containers.map((container, i) => [container, keys[i]]));
  const keyOf = (container: Container): string => byContainer.get(container) ?? "";
  return { ...stackOf(containers, keyOf), sharedMounts: sharedMounts(containers, keyOf) };
}

/** A snapshot, or one container of it. */
export interface Selection {
  id: string;
  key?: string;
}

export async function selected({ id, key }: Selection): Promise<Container[]> {
  return key === undefined ? (await dumpFor(id)).containers : [await containerFor(id, key)];
}

export async function exportText(
  selection: Selection,
  format: ExportFormat,
  secrets: boolean,
  before?: Selection,
): Promise<string> {
  const { exportContainers } = await import("@/lib/export/export");
  const mask = await maskFor([selection.id, before?.id ?? selection.id], secrets);
  return exportContainers((await selected(selection)).map(mask), format, before && (await selected(before)).map(mask));
}
