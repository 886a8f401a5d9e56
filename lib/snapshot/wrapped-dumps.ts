import { cutOfPart } from "@/lib/parse/cuts";
import type { FoundDocument } from "@/lib/parse/found";
import { formatOf } from "@/lib/runtimes/registry";
import { isObject, pointerSegment, type Json } from "@/lib/util/json";

const MAX_WRAPPING = 4;

/** The dumps inside another tool's answer, such as Ansible's `{"container": {…}}`. */
export function wrappedDumps({ document, cutAt }: FoundDocument): FoundDocument[] {
  const search = (value: Json, at: string, depth: number): FoundDocument[] => {
    if (typeof value !== "object" || value === null) return [];
    if (isObject(value)) {
      // A template for containers has no identity, and is no dump.
      const hasIdentity = "Id" in value || "ID" in value || "kind" in value || "status" in value;
      if (hasIdentity && formatOf(value)) return [{ document: value, cutAt: cutOfPart(cutAt, at) }];
      if ("kind" in value) return [];
    }
    if (depth === MAX_WRAPPING) return [];
    return Object.entries(value).flatMap(([key, item]) => search(item, at + pointerSegment(key), depth + 1));
  };
  return search(document, "", 0);
}
