import type { Container } from "./container";
import type { Ref, Source } from "./source";

/** An object by its name, which may not be in the snapshot. */
export interface Reference {
  kind: string;
  namespace: string | null;
  name: string;
}

interface Base<Kind extends string> extends Reference {
  kind: Kind;
  uid: string | null;
  source: Source;
  owner: (Reference & { uid: string | null; at: Ref }) | null;
}

export interface Pod extends Base<"Pod"> {
  containers: Container[];
}

/** Something around containers. Each kind holds only the fields that something reads. */
export type Resource = Pod;
