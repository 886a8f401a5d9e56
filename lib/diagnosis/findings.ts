import type { Container } from "@/lib/model/container";
import { evidenceFor, type Evidence } from "@/lib/model/evidence";
import type { Snapshot } from "@/lib/model/snapshot";
import { COMPOSE_RISKS } from "@/lib/rules/risks/compose";
import { ENV_RISKS } from "@/lib/rules/risks/env";
import { HOST_RISKS } from "@/lib/rules/risks/host";
import { SEVERITIES, type Risk, type Severity } from "@/lib/rules/risks/risk";
import { RUNTIME_RISKS } from "@/lib/rules/risks/runtime";
import { SECURITY_RISKS } from "@/lib/rules/risks/security";

/** Within a severity, what can explain a failure comes before what is merely unsafe. */
export const RISKS: Risk[] = [...COMPOSE_RISKS, ...ENV_RISKS, ...HOST_RISKS, ...RUNTIME_RISKS, ...SECURITY_RISKS];
const LOUD_RISKS = RISKS.filter(({ severity }) => severity !== "info");

export interface Finding {
  id: string;
  severity: Severity;
  title: string;
  detail: string;
  fix: string;
  /** Such as "CIS Docker Benchmark 1.6.0, 5.5". */
  benchmark: string | null;
  evidence: Evidence[];
}

export function findingsOf(container: Container, snapshot?: Snapshot): Finding[] {
  return RISKS.flatMap((rule): Finding | [] => {
    const hit = rule.check(container, snapshot);
    if (!hit) return [];
    const { title, detail, severity = rule.severity } = hit;
    const benchmark = rule.cis ? `CIS Docker Benchmark 1.6.0, ${rule.cis}` : null;
    return {
      id: rule.id,
      severity,
      title,
      detail,
      fix: rule.fix,
      benchmark,
      evidence: evidenceFor(container.source, hit.at),
    };
  }).sort((a, b) => SEVERITIES.indexOf(a.severity) - SEVERITIES.indexOf(b.severity));
}

/** What a table needs, without the rules that can only be `info` and without reading the evidence. */
export function countFindings(container: Container, snapshot?: Snapshot): { critical: number; warning: number } {
  const counts = { critical: 0, warning: 0, info: 0 };
  for (const rule of LOUD_RISKS) {
    const hit = rule.check(container, snapshot);
    if (hit) counts[hit.severity ?? rule.severity]++;
  }
  return { critical: counts.critical, warning: counts.warning };
}
