import { hasAny, isObject, member, pointerSegment, type JsonObject } from "@/lib/util/json";
import { withoutValuesOf } from "./config";
import { defineKind, otherObject, type Kind } from "./kind";

/** Any object of a kind that has no file here, such as a custom resource: its name, owner, conditions and phase. */
export const genericKind: Kind = {
  ...defineKind({
    name: "",
    schema: {},
    read(_, base) {
      const phase = member(base.source.documents[0]?.status, "phase");
      const conditions = base.conditions.map(({ type, status }) => `${type}=${status}`);
      return otherObject(base, { summary: () => [typeof phase === "string" && phase, conditions.join(", ")] });
    },
  }),
  // It may be a Secret with a mistyped kind or version.
  strip: (document) =>
    /secret/i.test(String(document.kind)) && hasAny(document, "data", "stringData")
      ? withoutValuesOf(document)
      : document,
};

/** The parts of such an object that nothing reads. No rule knows where they keep a password, so a link leaves them behind. */
export function unreadPartsOf(document: JsonObject): string[] {
  const others = (holder: JsonObject, read: RegExp): string[] => Object.keys(holder).filter((key) => !read.test(key));
  return [
    ...others(document, /^(apiVersion|kind|metadata|status|described)$/).map((key) => `/0${pointerSegment(key)}`),
    ...others(isObject(document.status) ? document.status : {}, /^(conditions|phase)$/).map(
      (key) => `/0/status${pointerSegment(key)}`,
    ),
  ];
}
