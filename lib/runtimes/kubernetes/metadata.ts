import * as z from "zod";
import type { Resource } from "@/lib/model/resource";
import type { Source } from "@/lib/model/source";
import { flag, list, object, text, textMap, time } from "../common/fields";
import { ownerByName, SCHEDULED_TIME, TEMPLATE_HASH } from "../common/kubelet";

export const metadataSchema = object({
  name: text,
  generateName: text,
  namespace: text,
  uid: text,
  creationTimestamp: time,
  deletionTimestamp: time,
  labels: textMap,
  annotations: textMap,
  ownerReferences: list(z.object({ kind: z.string(), name: z.string(), uid: text, controller: flag })),
});
export type Metadata = z.infer<typeof metadataSchema>;

/** What every Kubernetes object has. */
export function identityOf(
  source: Source,
  metadata: Metadata,
): Pick<Resource, "name" | "namespace" | "uid" | "source" | "owner"> {
  const namespace = metadata?.namespace || null;
  const owners = metadata?.ownerReferences ?? [];
  const index = Math.max(
    owners.findIndex(({ controller }) => controller),
    0,
  );
  const owner = owners[index];
  return {
    name: metadata?.name ?? metadata?.generateName ?? "",
    namespace,
    uid: metadata?.uid || null,
    source,
    owner: owner
      ? {
          kind: owner.kind,
          namespace,
          name: owner.name,
          uid: owner.uid || null,
          at: `/0/metadata/ownerReferences/${index}`,
        }
      : null,
  };
}

/** The name of what made a Pod. A ReplicaSet's name, less the hash, is its Deployment's, and a Job's, less the time, its CronJob's. */
export function makerOf({ name, owner }: Pick<Resource, "name" | "owner">, metadata: Metadata): string | null {
  if (!owner) return metadata?.uid && !metadata.generateName ? null : ownerByName(name, true);
  if (owner.kind === "Job") return owner.name.replace(SCHEDULED_TIME, "");
  if (owner.kind !== "ReplicaSet") return owner.kind === "Node" ? null : owner.name;
  const hash = metadata?.labels?.["pod-template-hash"];
  return hash && owner.name.endsWith(`-${hash}`)
    ? owner.name.slice(0, -String(hash).length - 1)
    : owner.name.replace(TEMPLATE_HASH, "");
}
