import { ofKind, referenceKey } from "@/lib/model/resource";
import { labelIndex } from "@/lib/model/selector";
import type { Entity, Relation, Snapshot } from "@/lib/model/snapshot";
import type { Ref, Source } from "@/lib/model/source";
import { NAME_AT } from "./metadata";

export function kubernetesRelations({ resources }: Pick<Snapshot, "resources">): Relation[] {
  const relations: Relation[] = [];
  const byKey = new Map(resources.map((resource) => [referenceKey(resource), resource]));
  const relate = (
    from: Entity | undefined,
    type: Relation["type"],
    to: Entity | undefined,
    source: Source,
    at: Ref,
  ): void => {
    if (from && to) relations.push({ from, to, type, evidence: [{ source, at }] });
  };
  const find = (kind: string, name: string | null, namespace: string | null = null) =>
    byKey.get(referenceKey({ kind, namespace, name: name ?? "" }));
  const pods = ofKind(resources, "Pod");
  const podsWith = labelIndex(
    pods,
    ({ labels }) => labels,
    ({ namespace }) => namespace,
  );
  const hasContext = resources.length > pods.length;

  for (const resource of resources) {
    const { source, owner, namespace } = resource;
    const parent = owner ? byKey.get(referenceKey(owner)) : undefined;
    // An owner that was made again under its old name has another uid.
    if (owner && (!owner.uid || !parent?.uid || owner.uid === parent.uid))
      relate(parent, "owns", resource, source, owner.at);
    switch (resource.kind) {
      case "Pod":
        for (const container of resource.containers)
          relate(resource, "owns", container, source, container.at.name ?? NAME_AT);
        relate(resource, "runs-on", find("Node", resource.node), source, resource.at.node);
        for (const need of hasContext ? resource.spec().needs : [])
          relate(resource, need.use === "volume" ? "mounts" : "needs", byKey.get(referenceKey(need)), source, need.at);
        break;
      case "Service":
        for (const pod of resource.selector ? podsWith(namespace, resource.selector) : [])
          relate(resource, "selects", pod, source, resource.at.selector);
        break;
      case "Endpoints":
      case "EndpointSlice":
        relate(find("Service", resource.service, namespace), "owns", resource, source, NAME_AT);
        break;
      case "PersistentVolumeClaim":
        relate(resource, "needs", find("PersistentVolume", resource.volume), source, resource.at.partner);
        relate(resource, "needs", find("StorageClass", resource.storageClass), source, resource.at.storageClass);
    }
  }
  return relations;
}
