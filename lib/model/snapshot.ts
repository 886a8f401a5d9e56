import type { Container } from "./container";
import type { Notice } from "./refusal";
import type { Resource } from "./resource";
import type { Citation, Source } from "./source";

export type Entity = Container | Resource;

export interface Relation {
  from: Entity;
  to: Entity;
  type: "owns" | "runs-on" | "selects" | "calls" | "mounts" | "needs";
  evidence: Citation[];
}

export interface Snapshot {
  /** Those that hold containers come first, so that a container's key does not depend on what surrounds it. */
  sources: Source[];
  containers: Container[];
  resources: Resource[];
  /** Worked out when it is first read. */
  relations: Relation[];
  notices: Notice[];
}

export const isContainer = (entity: Entity): entity is Container => "traits" in entity;
