import { isTroubled, type Health } from "@/lib/diagnosis/health";
import { groupBy, unique } from "@/lib/util/group";
import type { Member, WorkloadRow } from "@/lib/views/dashboard/workloads";
import type { Summary } from "@/lib/views/summary";

export type Replica = Member & { summary: Summary };

/** A row of the table: a workload, the part of one that is in a group, or one container under either. */
export interface WorkloadLine {
  id: string;
  workload: WorkloadRow;
  health: Health;
  replicas: Replica[];
  isReplica: boolean;
  /** False if a filter or a group took some of its containers away. */
  isWhole: boolean;
  group: string;
}

export interface Filters {
  query: string;
  /** The containers that the worker found the query in. */
  matches: Map<string, string> | undefined;
  namespace: string | null;
  state: string | null;
}

export const STATES: Record<string, { label: string; test: (health: Health) => boolean }> = {
  failing: { label: "Failing", test: ({ tone }) => tone === "bad" },
  attention: { label: "Failing or not ready", test: isTroubled },
  well: { label: "Running well", test: ({ tone }) => tone === "ok" },
  idle: { label: "Ended, idle or not recorded", test: ({ tone }) => tone === "neutral" },
};

type GroupOf = (workload: WorkloadRow, replica: Replica | undefined) => string | null | undefined;

export const GROUPINGS: Record<string, { none: string; of: GroupOf }> = {
  namespace: { none: "Others", of: ({ namespace }) => namespace },
  node: { none: "No node recorded", of: (_, replica) => replica?.node },
  image: { none: "Image not recorded", of: ({ images }, replica) => replica?.summary.image ?? images[0] },
  pod: {
    none: "In no Pod",
    of: ({ namespace }, replica) => replica?.summary.workload?.pod && `${namespace}/${replica.summary.workload.pod}`,
  },
};

const includes = (query: string, ...texts: (string | null | undefined)[]): boolean =>
  texts.some((text) => text?.toLowerCase().includes(query));

export function linesOf(
  workloads: WorkloadRow[],
  summaries: Map<string, Summary>,
  filters: Filters,
  grouping: string | null,
): WorkloadLine[] {
  const { query, matches, namespace, state } = filters;
  const isInState = STATES[state ?? ""]?.test ?? (() => true);
  const { none = "", of: groupOf = () => "" } = GROUPINGS[grouping ?? ""] ?? {};
  return workloads.flatMap((workload): WorkloadLine[] => {
    if (namespace && workload.namespace !== namespace) return [];
    const isNamed =
      query === "" ||
      includes(query, workload.place.name, workload.namespace, workload.kind, workload.label, ...workload.images);
    const all = workload.members
      .map((member) => ({ ...member, summary: summaries.get(member.key) }))
      .filter((member): member is Replica => member.summary !== undefined);
    // A workload can fail while each of its containers is well, as when Pods are missing.
    const isOwnState = !all.some(({ tone }) => tone === workload.tone);
    const replicas = all.filter((member) => {
      const { summary, key, node, label } = member;
      const { title, name, id, image, workload: own } = summary;
      return (
        (isNamed || matches?.has(key) || includes(query, title, name, id, image, own?.pod, node, label)) &&
        isInState(isOwnState ? workload : member)
      );
    });
    const line = (group: string, own: Replica[]): WorkloadLine => {
      const isWhole = own.length === all.length;
      return {
        id: `${workload.id}`,
        workload,
        health: isWhole ? workload : (own[0] ?? workload),
        replicas: own,
        isReplica: false,
        isWhole,
        group,
      };
    };
    if (all.length === 0) return isNamed && isInState(workload) ? [line(groupOf(workload, undefined) ?? none, [])] : [];
    if (!grouping) return replicas.length > 0 ? [line("", replicas)] : [];
    return [...groupBy(replicas, (replica) => groupOf(workload, replica) ?? none)].map(([group, own]) =>
      line(group, own),
    );
  });
}

export const replicaLines = (line: WorkloadLine): WorkloadLine[] =>
  line.replicas.map((replica) => ({ ...line, health: replica, replicas: [replica], isReplica: true }));

/** When one of its containers last started or ended. */
export function lastChange({ replicas }: WorkloadLine): number {
  return replicas.reduce(
    (latest, { summary: { createdAt, startedAt, finishedAt } }) =>
      Math.max(latest, ...[createdAt, startedAt, finishedAt].map((time) => Date.parse(time ?? "") || 0)),
    0,
  );
}

export function restartsOf({ replicas }: WorkloadLine): number | null {
  const counts = replicas.flatMap(({ summary }) => summary.restartCount ?? []);
  return counts.length > 0 ? counts.reduce((sum, count) => sum + count) : null;
}

export const nodesOf = ({ replicas }: WorkloadLine): string[] => unique(replicas.flatMap(({ node }) => node ?? []));

export const imagesOf = ({ replicas, workload }: WorkloadLine): string[] =>
  replicas.length > 0 ? unique(replicas.flatMap(({ summary }) => summary.image ?? [])) : workload.images;
