import type { JsonObject } from "@/lib/util/json";

/** Where a value came from: a JSON pointer into a source's list of documents, such as `/0/State/ExitCode`. */
export type Ref = string;

/** Documents that belong together: one inspect entry, one Kubernetes object with its events, or config.v2.json with its hostconfig.json. */
export interface Source {
  documents: JsonObject[];
  /** The innermost object or list that was still open where the text was cut short. */
  cutAt?: Ref;
  /** Set on a part of a document that is read as a source of its own, such as a Deployment's template: where it stands. */
  within?: Citation;
}

/** A value in any source of a snapshot. */
export interface Citation {
  source: Source;
  at: Ref;
}
