import type { Container } from "@/lib/model/container";
import type { Basis } from "@/lib/model/evidence";
import type { Snapshot } from "@/lib/model/snapshot";

export const SEVERITIES = ["critical", "warning", "info"] as const;
export type Severity = (typeof SEVERITIES)[number];

export interface Hit {
  title: string;
  detail: string;
  at: Basis[];
  /** Where this case is milder than the rule's own severity. */
  severity?: Severity;
}

export interface Risk {
  id: string;
  severity: Severity;
  /** When it fires, for the list of rules in the docs. */
  when: string;
  fix: string;
  /** The check's number in the CIS Docker Benchmark 1.6.0. */
  cis?: string;
  /** Must stay quiet about whatever is not recorded. */
  check(container: Container, snapshot?: Snapshot): Hit | undefined;
}

/** "is" or "are", by how many there are. */
export const verb = (items: readonly unknown[], one: string, many: string): string => (items.length === 1 ? one : many);
