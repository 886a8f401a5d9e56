import { cutOfPart } from "@/lib/parse/cuts";
import type { FoundDocument } from "@/lib/parse/found";
import { isObject, pointerSegment, type Json, type JsonObject } from "@/lib/util/json";
import type { Placement } from "../runtime";

/** A part of a dump that was printed or copied alone, inside the document where it belongs. */
export function wrapped({ document, cutAt }: FoundDocument, whole: JsonObject): FoundDocument {
  return { document: whole, cutAt: cutAt === undefined ? undefined : pointerTo(document, whole) + cutAt };
}

export function asFragment(found: FoundDocument, whole: JsonObject | undefined | false): Placement | undefined {
  return whole ? { fragment: wrapped(found, whole) } : undefined;
}

function pointerTo(part: JsonObject, wrapper: Json | undefined): string {
  const [key, inner] = (wrapper !== part && wrapper && typeof wrapper === "object" && Object.entries(wrapper)[0]) || [];
  return key === undefined ? "" : pointerSegment(key) + pointerTo(part, inner);
}

/** The objects of a list under a key. */
export function itemsOf({ document, cutAt }: FoundDocument, key: string): { items: FoundDocument[] } | undefined {
  const list = document[key];
  if (!Array.isArray(list)) return undefined;
  const items = list.filter(isObject).map((item, i, { length }) => {
    // YAML that is cut short does not say where, but it can only be in the last item.
    const isCutLast = cutAt === "" && i === length - 1;
    return { document: item, cutAt: isCutLast ? "" : cutOfPart(cutAt, `/${key}/${i}`) };
  });
  return { items };
}
