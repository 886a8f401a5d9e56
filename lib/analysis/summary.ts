import {
  displayName,
  hasEnded,
  type Container,
  type Dump,
  type FormatId,
  type Instant,
  type Source,
  type Status,
  type Workload,
} from "@/lib/model/container";
import { countFindings } from "./findings";
import { judge } from "./verdict/judge";
import type { VerdictCode } from "./verdict/judgement";

/** Raise this when a change to the formats or rules alters summaries. Stored ones are then made again. */
export const SUMMARY_VERSION = 2;

/** One row of a table of containers. It holds no env, argument or message, so it needs no masking. */
export interface Summary {
  /** Addresses the container in its snapshot: the source's position, then `.` and its place in a Pod if not the first. */
  key: string;
  id: string | null;
  name: string | null;
  title: string;
  image: string | null;
  format: FormatId;
  workload: Workload | null;
  status: Status | null;
  exitCode: number | null;
  restartCount: number | null;
  createdAt: Instant | null;
  startedAt: Instant | null;
  finishedAt: Instant | null;
  verdict: VerdictCode;
  headline: string;
  critical: number;
  warning: number;
}

export function containerKey(sourceIndex: number, part: number): string {
  return part === 0 ? String(sourceIndex) : `${sourceIndex}.${part}`;
}

export function parseContainerKey(key: string): { sourceIndex: number; part: number } | null {
  const [, sourceIndex, part = "0"] = /^(\d{1,6})(?:\.(\d{1,6}))?$/.exec(key) ?? [];
  return sourceIndex ? { sourceIndex: Number(sourceIndex), part: Number(part) } : null;
}

/** Looks up the key of any container of a dump. */
export function keysOf({ sources }: { sources: Source[] }): (container: Container) => string {
  const positions = new Map(sources.map((source, i) => [source, i]));
  return ({ source, part }) => containerKey(positions.get(source) ?? 0, part);
}

export function summaryOf(container: Container, key: string): Summary {
  const { id, name, image, format, workload, state } = container;
  const { code, headline } = judge(container);
  const { critical, warning } = countFindings(container);
  return {
    key,
    id,
    name,
    title: displayName(container),
    image,
    format,
    workload,
    status: state.status,
    exitCode: hasEnded(state) || state.exitCode ? state.exitCode : null,
    restartCount: state.restartCount,
    createdAt: state.createdAt,
    startedAt: state.startedAt,
    finishedAt: state.finishedAt,
    verdict: code,
    headline,
    critical,
    warning,
  };
}

export function summariesOf(dump: Pick<Dump, "sources" | "containers">): Summary[] {
  const keyOf = keysOf(dump);
  return dump.containers.map((container) => summaryOf(container, keyOf(container)));
}
