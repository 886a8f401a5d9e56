import { causesOf, investigate, type Cause } from "@/lib/analysis/causes/causes";
import { displayName } from "@/lib/model/container";
import { refOf, type Evidence } from "@/lib/model/evidence";
import { keysOf } from "@/lib/model/keys";
import { referenceKey, type Reference } from "@/lib/model/resource";
import type { Snapshot } from "@/lib/model/snapshot";
import { stringify } from "@/lib/util/json";
import { clip } from "@/lib/util/units";
import { maskFor } from "./masking";
import { mayHaveCauses, snapshotFor } from "./snapshots";

/** A name, with the key of a container to open for it if it has one. */
export interface Place {
  kind: string;
  name: string;
  key: string | undefined;
}

export interface CauseReport extends Pick<Cause, "code" | "confidence" | "summary" | "fix"> {
  subject: Place;
  affected: (Place & { via: string | null })[];
  evidence: (Place & { at: string; value: string })[];
}

/** The masked snapshot, if it has causes. Masking a whole snapshot is slow, so a calm one is spared it. */
export async function troubledSnapshot(id: string, reveal = false): Promise<Snapshot | undefined> {
  const snapshot = (await mayHaveCauses(id)) ? await snapshotFor(id) : undefined;
  return snapshot && causesOf(snapshot).length > 0 ? (await maskFor([id], reveal)).snapshot(snapshot) : undefined;
}

export async function causes(id: string): Promise<CauseReport[]> {
  const snapshot = await troubledSnapshot(id);
  if (!snapshot) return [];
  const { causes, patients } = investigate(snapshot);
  const keyOf = keysOf(snapshot);
  const containers = new Map(snapshot.containers.toReversed().map((container) => [container.source, container]));
  const resources = new Map(snapshot.resources.map((resource) => [resource.source, resource]));
  const placeOf = (reference: Reference): Place => {
    const container = patients.get(referenceKey(reference));
    return { kind: reference.kind, name: reference.name, key: container && keyOf(container) };
  };
  const located = (evidence: Evidence): CauseReport["evidence"][number] => {
    const source = snapshot.sources[evidence.source ?? -1];
    const [container, resource] = source ? [containers.get(source), resources.get(source)] : [];
    const { value } = evidence;
    return {
      kind: resource?.kind ?? "container",
      name: resource?.name ?? (container ? displayName(container) : ""),
      key: container && keyOf(container),
      at: refOf(evidence),
      value: clip(typeof value === "string" ? value : stringify(value), 1000),
    };
  };
  return causes.map((cause) => ({
    ...cause,
    subject: placeOf(cause.subject),
    affected: cause.affected.map((each) => ({ ...placeOf(each), via: each.via })),
    evidence: cause.evidence.map(located),
  }));
}
