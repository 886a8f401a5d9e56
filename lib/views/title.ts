import { naturalOrder, unique } from "@/lib/util/group";
import { listOf, plural } from "@/lib/util/text";
import type { Summary } from "./summary";

/** Kubernetes keeps `kube-` for itself, and what people look for is their own. */
export const listOfGroups = (groups: string[]): string =>
  listOf(
    groups.toSorted((a, b) => Number(a.startsWith("kube-")) - Number(b.startsWith("kube-")) || naturalOrder(a, b)),
    3,
  );

/** A name for some containers, from nothing but themselves. */
export function titleOfContainers(summaries: Summary[]): string {
  const [first] = summaries;
  if (!first || summaries.length === 1) return first?.title ?? "No Pods";
  const pod = first.workload?.pod;
  if (pod && summaries.every(({ workload }) => workload?.pod === pod)) return pod;
  const groups = unique(summaries.flatMap(({ workload }) => workload?.group || []));
  if (groups.length > 0 && summaries.every(({ workload }) => workload?.group)) return listOfGroups(groups);
  const names = unique(summaries.map(({ title }) => title));
  return names.length <= 3 ? listOf(names) : plural(summaries.length, "container");
}
