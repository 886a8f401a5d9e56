const ALPHABET = "abcdefghijkmnpqrstuvwxyz23456789";

/** Lower-case letters and digits, five bits of each byte. */
export const idFromBytes = (bytes: Uint8Array): string => Array.from(bytes, (byte) => ALPHABET[byte % 32]).join("");

/** `getRandomValues` also exists on plain http:// pages. */
export const randomId = (length: number): string => idFromBytes(crypto.getRandomValues(new Uint8Array(length)));

export const newToken = (): string => randomId(40);
