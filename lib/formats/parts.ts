import { cutOfPart } from "@/lib/intake/cuts";
import type { FoundDocument } from "@/lib/intake/found";
import { isObject, pointerSegment, type Json, type JsonObject } from "@/lib/model/json";
import { crictl } from "./crictl";
import { wrapFragment, wrapTail } from "./docker/detect";
import { formatOf } from "./registry";

const MAX_WRAPPING = 4;

/** A part of a dump that was printed or copied alone, put back where it belongs. */
export function restorePart({ document, cutAt, lacksStart }: FoundDocument): FoundDocument | undefined {
  const isStatus = crictl.matches({ status: document }) || Array.isArray(document.containerStatuses);
  const isContainerStatus = typeof document.name === "string" && "ready" in document && isObject(document.state);
  const status = isStatus ? document : isContainerStatus ? { containerStatuses: [document] } : undefined;
  const whole = status ? { status } : (wrapFragment(document) ?? (lacksStart && wrapTail(document)));
  if (!whole) return undefined;
  return { document: whole, cutAt: cutAt === undefined ? undefined : pointerTo(document, whole) + cutAt };
}

function pointerTo(part: JsonObject, wrapper: Json | undefined): string {
  const [key, inner] = (wrapper !== part && wrapper && typeof wrapper === "object" && Object.entries(wrapper)[0]) || [];
  return key === undefined ? "" : pointerSegment(key) + pointerTo(part, inner);
}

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
