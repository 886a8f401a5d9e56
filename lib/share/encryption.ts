import { xchacha20poly1305 } from "@noble/ciphers/chacha.js";
import { managedNonce, randomBytes } from "@noble/ciphers/utils.js";
import { fromBase64url, toBase64url } from "@exodus/bytes/base64.js";
import { gzipSync, strToU8 } from "fflate";
import type { Described } from "@/lib/redact/share";

/** What an encrypted link holds beside its envelope. */
export interface Sealed extends Described {
  capturedAt?: string;
  mayHoldSecrets: boolean;
}

const KEY_BYTES = 32;
const VERSION = 1;
const LENGTH_BYTES = 4;

// Plain JavaScript, because browsers keep WebCrypto from pages that are served over http://.
const cipherWith = (key: string) =>
  managedNonce(xchacha20poly1305)(fromBase64url(key), strToU8(`inspectdeck ${VERSION}`));

export const newKey = (): string => toBase64url(randomBytes(KEY_BYTES));

/** Inside the ciphertext: the length of the description, the description as JSON, and the gzipped envelope. */
export function encrypt(key: string, envelope: string, description: Sealed): string {
  const [head, body] = [strToU8(JSON.stringify(description)), gzipSync(strToU8(envelope), { level: 3 })];
  const plain = new Uint8Array(LENGTH_BYTES + head.length + body.length);
  new DataView(plain.buffer).setUint32(0, head.length);
  plain.set(head, LENGTH_BYTES);
  plain.set(body, LENGTH_BYTES + head.length);
  return JSON.stringify({ inspectdeckEncrypted: VERSION, ciphertext: toBase64url(cipherWith(key).encrypt(plain)) });
}

/** The description is as its maker wrote it, and must be checked. Undefined if the key is wrong or a byte was changed. */
export function decrypt(
  key: string,
  ciphertext: string,
): { description: unknown; packedEnvelope: Uint8Array } | undefined {
  try {
    const plain = cipherWith(key).decrypt(fromBase64url(ciphertext));
    const end = LENGTH_BYTES + new DataView(plain.buffer, plain.byteOffset).getUint32(0);
    return {
      description: JSON.parse(new TextDecoder().decode(plain.subarray(LENGTH_BYTES, end))),
      packedEnvelope: plain.subarray(end),
    };
  } catch {
    return undefined;
  }
}
