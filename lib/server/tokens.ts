import { createHash, timingSafeEqual } from "node:crypto";
import { randomId } from "@/lib/util/random";

/** 130 random bits. */
export const newId = (): string => randomId(26);
export const isId = (text: string): boolean => /^[a-z0-9]{26}$/.test(text);

/** A token is random and long, so a plain hash of it cannot be guessed. */
export const hashToken = (token: string): string => createHash("sha256").update(token).digest("hex");

export function matchesHash(token: string | null | undefined, hash: string): boolean {
  return timingSafeEqual(Buffer.from(hashToken(token ?? "")), Buffer.from(hash));
}
