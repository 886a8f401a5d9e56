import { groupLabel } from "@/lib/model/scopes";
import type { Source } from "@/lib/model/source";
import { RUNTIMES } from "@/lib/runtimes/registry";

const ALL = RUNTIMES.flatMap(({ secretPlaces }) => secretPlaces ?? []);

/** In any letter case, because JSON inside a string uses the same words for the same things. */
function anyOf(list: "freeForm" | "envLists" | "envMaps"): RegExp {
  return new RegExp(`^(${ALL.flatMap((places) => places[list] ?? []).join("|")})$`, "i");
}

// What the runtimes declare about their fields. One's document can be quoted inside another's, so all apply everywhere.
export const FREE_FORM = anyOf("freeForm");
export const ENV_LISTS = anyOf("envLists");
export const ENV_MAPS = anyOf("envMaps");
export const NAMING_KEYS = new Set(ALL.flatMap(({ namingKeys }) => namingKeys ?? []));
export const LEADS = new Map(ALL.flatMap(({ leads }) => Object.entries(leads ?? {})));
export const IMAGE_KEYS = ALL.flatMap(({ imageKeys }) => imageKeys ?? []);

export function nameOf({ documents: [document = {}], scope }: Source): string {
  const name = ALL.map(({ name }) => name?.(document)).find((each) => typeof each === "string");
  return groupLabel(scope, name?.replace(/^\//, "").slice(0, 40)) ?? "";
}

export function assembledIn(sources: Source[]): string[][] {
  const documents = sources.flatMap(({ documents }) => documents.slice(0, 1));
  return ALL.flatMap((places) => places.assembled?.(documents) ?? []);
}
