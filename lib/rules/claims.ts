import { Graph } from "@/lib/graph/graph";
import type { Workload } from "@/lib/graph/workloads";
import type { ContainerEvent } from "@/lib/model/container";
import { cite } from "@/lib/model/evidence";
import { referenceKey, type PersistentVolume, type Pod, type Reference, type VolumeClaim } from "@/lib/model/resource";
import { meets, showLabels, showRequirement } from "@/lib/model/selector";
import type { Citation } from "@/lib/model/source";
import { signalIn } from "@/lib/signals/signals";
import { schedulerMessageOf } from "@/lib/signals/start";
import { listOf, quoted } from "@/lib/util/text";
import { formatBytes } from "@/lib/util/units";
import { fullQuotaIssue } from "./admission";
import { cause, kubectl, type Issue, type Rule } from "./rule";
import { CONFIG_MISSING } from "./shared-causes";

const CLAIM_UNBOUND = cause(
  "claim-unbound",
  "Claim not bound",
  "No volume fits a claim: class, capacity, access mode, selector or owner.",
);

export const claims: Rule = { causes: [CLAIM_UNBOUND], pod: claimIssue };

interface Reason {
  why: string;
  fix: string;
  isProven: boolean;
  evidence: Citation[];
}

const BINDING_EVENTS = /^(ProvisioningFailed|FailedBinding|VolumeMismatch|ExternalProvisioning)$/;

function missingClassIn(message: string | undefined): string | undefined {
  const signal = signalIn("cluster", message);
  return signal?.id === "class-missing" ? signal.params.name : undefined;
}

/** For a Pod that the scheduler holds back because of a claim. */
function claimIssue(graph: Graph, _: Workload, pod: Pod): Issue | undefined {
  const { namespace } = pod;
  const { message, evidence = [] } = schedulerMessageOf(graph, pod) ?? {};
  const signal = signalIn("cluster", message);
  const missing = signal?.id === "claim-missing" ? signal.params.name : undefined;
  if (missing && !graph.find("PersistentVolumeClaim", namespace, missing))
    return (
      fullQuotaIssue(
        graph,
        namespace,
        /persistentvolumeclaims$|requests\.storage$/,
        `The claim ${missing} does not exist`,
        evidence,
      ) ?? {
        cause: CONFIG_MISSING,
        isProven: true,
        subject: { kind: "PersistentVolumeClaim", namespace, name: missing },
        summary: `The claim ${missing} does not exist, so no Pod that mounts it is scheduled.`,
        fix: "Create the claim, or correct claimName.",
        evidence,
      }
    );
  if (!missing && signal?.id !== "claim-unbound") return undefined;
  const needs = pod.spec().needs.filter(({ kind }) => kind === "PersistentVolumeClaim");
  const claimOf = (name: string): VolumeClaim | undefined => graph.find("PersistentVolumeClaim", namespace, name);
  const need = needs.find(({ name }) => claimOf(name)?.phase !== "Bound");
  if (!need) return undefined;
  const claim = claimOf(need.name);
  const reason = claim ? reasonOf(graph, claim) : reasonInEvents(graph, need);
  return {
    cause: CLAIM_UNBOUND,
    isProven: reason?.isProven ?? needs.length === 1,
    subject: { kind: "PersistentVolumeClaim", namespace, name: need.name },
    summary: `The claim ${need.name} is not bound${reason ? `: ${reason.why}` : ""}.`,
    fix: reason?.fix ?? `${kubectl(namespace, "describe pvc", need.name)} says why.`,
    evidence: [...(reason?.evidence ?? []), ...(claim ? cite(claim, claim.at.phase) : []), ...evidence],
  };
}

/** Some dumps have a claim's events and not the claim. */
function reasonInEvents(graph: Graph, claim: Reference): Reason | undefined {
  const stray = graph.all("Events").find(({ subject }) => referenceKey(subject) === referenceKey(claim));
  const event = stray && graph.latest(stray.events, BINDING_EVENTS);
  return event && saidIn(event, cite(stray, event.at));
}

function saidIn({ message = "" }: ContainerEvent, evidence: Citation[]): Reason {
  const missing = missingClassIn(message);
  return missing
    ? {
        why: `it asks for the storage class ${missing}, which does not exist`,
        fix: "Create that class, or recreate the PVC with one that `kubectl get storageclass` lists.",
        isProven: true,
        evidence,
      }
    : {
        why: `its last event says ${quoted(message)}`,
        fix: "Add a volume that fits it, or check the provisioner of its storage class.",
        isProven: true,
        evidence,
      };
}

function reasonOf(graph: Graph, claim: VolumeClaim): Reason | undefined {
  const event = graph.latest(claim.events, BINDING_EVENTS);
  const said = event ? cite(claim, event.at) : [];
  const all = graph.all("PersistentVolume");
  const volumes = all.filter(({ name, storageClass }) =>
    claim.volume ? name === claim.volume : storageClass === claim.storageClass,
  );
  const storageClass = graph.find("StorageClass", null, claim.storageClass);
  const isSaidMissing = missingClassIn(event?.message) !== undefined;
  if (
    volumes.length === 0 &&
    claim.storageClass &&
    !storageClass &&
    (isSaidMissing || graph.lists({ kind: "StorageClass", namespace: null }))
  ) {
    const known = [
      ...new Set([...graph.all("StorageClass").map(({ name }) => name), ...all.map((volume) => volume.storageClass)]),
    ].filter(Boolean);
    return {
      why: `it asks for the storage class ${claim.storageClass}, which does not exist`,
      fix: `Create that class, or recreate the PVC with ${known.length > 0 ? `one that exists (${listOf(known)})` : "another"}. A claim's class cannot be edited.`,
      isProven: true,
      evidence: [...cite(claim, claim.at.storageClass), ...said],
    };
  }
  const isProvisioned = storageClass?.provisioner && !storageClass.provisioner.endsWith("no-provisioner");
  const isFree = (volume: PersistentVolume): boolean => volume.phase === "Available";
  const [closest] = volumes.filter(isFree).sort((a, b) => misfits(claim, a) - misfits(claim, b));
  const nearest = closest ?? volumes.find(({ phase }) => phase === "Released") ?? volumes[0];
  if (nearest && (!isProvisioned || claim.volume || isFree(nearest))) return mismatchOf(claim, nearest);
  const other = all.find(isFree);
  if (other && !isProvisioned)
    return {
      why: `it asks for ${classOf(claim)}, and the free volume ${other.name} has ${classOf(other)}`,
      fix: "Recreate the PVC with the volume's storage class, or add a volume of the claim's.",
      isProven: true,
      evidence: [...cite(claim, claim.at.storageClass), ...cite(other, other.at.storageClass)],
    };
  return event && saidIn(event, said);
}

/** A selector says which volume is meant, so it counts for most. */
const misfits = ({ selector, size, accessModes }: VolumeClaim, volume: PersistentVolume): number =>
  3 * Number(selector?.some((term) => !meets(volume.labels, term)) ?? 0) +
  Number((size ?? 0) > (volume.size ?? 0)) +
  Number(accessModes.some((mode) => !volume.accessModes.includes(mode)));

const classOf = ({ storageClass }: VolumeClaim | PersistentVolume): string =>
  storageClass ? `the storage class ${storageClass}` : "no storage class";

function mismatchOf(claim: VolumeClaim, volume: PersistentVolume): Reason {
  const reason = (why: string, fix: string, field: keyof VolumeClaim["at"], isProven = true): Reason => ({
    why,
    fix,
    isProven,
    evidence: [...cite(volume, volume.at[field]), ...cite(claim, claim.at[field])],
  });
  const { name } = volume;
  const holder = volume.claim;
  if (holder && (volume.phase === "Released" || holder.name !== claim.name || holder.namespace !== claim.namespace))
    return volume.phase === "Released"
      ? reason(
          `the volume ${name} is Released, and still reserved for an earlier claim, ${holder.name}`,
          `If its data may be reused, remove spec.claimRef with ${kubectl(null, "edit pv", name)}. Otherwise add a volume.`,
          "partner",
        )
      : reason(
          `the volume ${name} is already taken by another claim, ${holder.name}`,
          "Add a volume for this claim, or mount the other claim.",
          "partner",
        );
  if (claim.storageClass !== volume.storageClass)
    return reason(
      `it asks for ${classOf(claim)}, and the volume ${name} has ${classOf(volume)}`,
      "Recreate the PVC with the volume's storage class.",
      "storageClass",
    );
  if (claim.selector?.some((term) => !meets(volume.labels, term)))
    return reason(
      `its selector asks for ${claim.selector.map(showRequirement).join(", ")}, and the volume ${name} has ${showLabels(volume.labels) || "no labels"}`,
      "Label the volume, or recreate the PVC without the selector.",
      "name",
    );
  const size = formatBytes(volume.size ?? 0);
  const modes = listOf(volume.accessModes);
  if (claim.size && volume.size && claim.size > volume.size)
    return reason(
      `it asks for ${formatBytes(claim.size)}, and the capacity of the volume ${name} is ${size}`,
      `Ask for ${size} at most, or add a larger volume.`,
      "size",
    );
  if (claim.accessModes.some((mode) => !volume.accessModes.includes(mode)))
    return reason(
      `it asks for the access mode ${listOf(claim.accessModes)}, and the volume ${name} offers ${modes}`,
      "Give both the same access mode.",
      "accessModes",
    );
  if (claim.volumeMode !== volume.volumeMode)
    return reason(
      `it asks for the volume mode ${claim.volumeMode}, and the volume ${name} has ${volume.volumeMode}`,
      "Give both the same volume mode.",
      "name",
    );
  // A description of an unbound claim leaves out what it asks for.
  return reason(
    `the free volume ${name} has its class, so they must differ in capacity (the volume has ${size}), access mode (${modes}) or selector. The dump does not record which`,
    `Compare them with ${kubectl(claim.namespace, "get pvc", claim.name, "-o yaml")}, then recreate the PVC to fit.`,
    "size",
    false,
  );
}
