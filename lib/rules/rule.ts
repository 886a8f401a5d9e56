import type { Container } from "@/lib/model/container";
import type { Reference, Service } from "@/lib/model/resource";
import type { Citation, Ref, Source } from "@/lib/model/source";
import { shellArgument } from "@/lib/runtimes/common/steps";
import type { CauseCode } from "./codes";
import type { Workload } from "@/lib/graph/workloads";

/** What a rule finds. */
export interface Issue {
  code: CauseCode;
  isProven: boolean;
  subject: Reference;
  summary: string;
  fix: string;
  evidence: Citation[];
  /** Faults with one code and one key are one. The default is the subject. */
  key?: string;
  service?: Service;
}

/** A container that is not well, in its workload. */
export interface Target {
  workload: Workload;
  container: Container;
  /** What to call it in a sentence. */
  name: string;
}

export function cite({ source }: { source: Source }, ...refs: (Ref | undefined)[]): Citation[] {
  return refs.flatMap((at) => (at === undefined ? [] : { source, at }));
}

export const referenceTo = ({ kind, namespace, name }: Reference): Reference => ({ kind, namespace, name });

/** A kubectl command in backticks. Names are quoted for a shell. */
export function kubectl(namespace: string | null, verb: string, name: string, rest = ""): string {
  const scope = namespace ? ` -n ${shellArgument(namespace, "NAMESPACE")}` : "";
  return `\`kubectl${scope} ${verb} ${shellArgument(name, "NAME")}${rest && ` ${rest}`}\``;
}
