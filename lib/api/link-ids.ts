import { sha256 } from "@noble/hashes/sha2.js";
import { idFromBytes } from "@/lib/util/random";

/**
 * A link's id, and that of a comparison's other side, follow from its delete token. A sender who chooses the token so
 * knows the link before the server answers, and nobody can choose an id.
 */
export function idsFor(deleteToken: string): [id: string, partnerId: string] {
  const idOf = (side: string): string =>
    idFromBytes(sha256(new TextEncoder().encode(`${side} ${deleteToken}`)).subarray(0, 26));
  return [idOf("id"), idOf("partner")];
}
