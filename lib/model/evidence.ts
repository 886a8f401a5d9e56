import type { Ref, Source } from "./container";
import { pointerPath, valueAt, type Json } from "./json";

export interface Evidence {
  document: number;
  pointer: string;
  value: Json;
}

/** Reads each ref from the source. One that leads nowhere is left out, so evidence always quotes a real value. */
export function evidenceFor(source: Source, refs: readonly (Ref | undefined)[]): Evidence[] {
  const evidence: Evidence[] = [];
  for (const ref of new Set(refs)) {
    if (ref === undefined) continue;
    const path = pointerPath(ref);
    const value = valueAt(source.documents, ...path);
    const [document = ""] = path;
    if (value !== undefined)
      evidence.push({ document: Number(document), pointer: ref.slice(document.length + 1), value });
  }
  return evidence;
}

export function refOf({ document, pointer }: Evidence): Ref {
  return `/${document}${pointer}`;
}
