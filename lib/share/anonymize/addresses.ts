import { Refusal } from "@/lib/model/refusal";
import ipaddr from "ipaddr.js";

export const IPV4 = /(?<![\da-z]|\d\.)(?:\d{1,3}\.){3}\d{1,3}(?!\d|\.\d{1,3}(?!\d))(?:\/\d{1,2}(?![\d.]))?/gi;
/** As in the names that clouds and clusters make from an address. */
export const DASHED_IPV4 = /(?<![\da-z]|\b\d{4}-)(ip-|ec2-)?((?:\d{1,3}-){3}\d{1,3})(?![\da-z])/gi;
export const IPV6 =
  /(?<!\w|::|(?<![\w.-])[\da-f]{4}:)[\da-f]{4}(?::[\da-f]{0,4}){2,7}(?<![\da-f]:)(?![\w.]*\w)(?:\/\d{1,3})?/gi;
export const MAC = /(?<![\da-f]|\b[\da-f]{2}:)[\da-f]{2}(?::[\da-f]{2}){5}(?!:?[\da-f])/gi;

/** Public resolvers, and the clouds' metadata services. */
const WELL_KNOWN = /^(1\.1\.1\.1|1\.0\.0\.1|8\.8\.[48]\.[48]|9\.9\.9\.9|169\.254\.(169|170)\.\d+)$/;
const PRIVATE_BLOCKS = new Set([10, 100, 172, 192]);
const coin = (): number => (crypto.getRandomValues(new Uint8Array(1))[0] ?? 0) & 1;

/**
 * Pseudonyms for IP addresses. They come from 240.0.0.0/4 and 3fff::/20, which no real host has, and two addresses
 * share as many leading bits as they did before.
 */
export class AddressMap {
  private readonly flips = new Map<string, number>();
  private readonly blocks = new Map<string, number[]>();
  private readonly free: number[];
  private publicBlocks = 0;
  private publicOctet = 0;

  constructor(usedFirstOctets: Set<number>) {
    const reserved = Array.from({ length: 15 }, (_, i) => 240 + i);
    const others = Array.from({ length: 112 }, (_, i) => 239 - i);
    this.free = [...reserved, ...others].filter((octet) => !usedFirstOctets.has(octet));
  }

  /** Undefined for what is no address, or says nothing of its owner. */
  standIn(text: string): string | undefined {
    const [bare = "", length] = text.split("/");
    const isV4 = ipaddr.IPv4.isValidFourPartDecimal(bare);
    if (!isV4 && !(bare.includes(":") && ipaddr.IPv6.isValid(bare))) return undefined;
    const address = ipaddr.parse(bare);
    const bytes = address.toByteArray();
    if (
      /^(loopback|unspecified|multicast|broadcast)$/.test(address.range()) ||
      WELL_KNOWN.test(bare) ||
      (isV4 && bytes[0] === 255)
    )
      return undefined;
    const head = isV4 ? this.blockOf(bytes) : [0x3f, 0xff];
    // The last byte of an IPv4 address stays, so that a gateway is still .1.
    const mapped = bytes.map((byte, i) => head[i] ?? (isV4 && i === 3 ? byte : this.scrambled(bytes, i)));
    const suffix = length === undefined ? "" : `/${length}`;
    return (
      ipaddr
        .fromByteArray(isNetwork(bytes, Number(length)) ? masked(mapped, Math.max(Number(length), 8)) : mapped)
        .toString() + suffix
    );
  }

  /** A private block keeps its shape. Public ones are too many for that, and each /16 gets the next free one. */
  private blockOf([first = 0, second]: number[]): number[] {
    if (PRIVATE_BLOCKS.has(first)) return this.block(`${first}`, () => [this.nextOctet()]);
    return this.block(`${first}.${second}`, () => {
      if (this.publicBlocks % 256 === 0) this.publicOctet = this.nextOctet();
      return [this.publicOctet, this.publicBlocks++ % 256];
    });
  }

  private nextOctet(): number {
    const octet = this.free.shift();
    if (octet === undefined)
      throw new Refusal(
        "too-large",
        "This dump has addresses from too many networks to anonymise. Leave its logs out.",
      );
    return octet;
  }

  private block(key: string, make: () => number[]): number[] {
    const block = this.blocks.get(key) ?? make();
    this.blocks.set(key, block);
    return block;
  }

  /** Each bit is flipped or not by a coin that depends only on the bits before it. */
  private scrambled(bytes: number[], index: number): number {
    const [byte = 0, before] = [bytes[index], bytes.slice(0, index).join()];
    let result = byte;
    for (let bit = 7; bit >= 0; bit--) {
      const key = `${bytes.length} ${before} ${bit} ${byte >> (bit + 1)}`;
      const flip = this.flips.get(key) ?? coin();
      this.flips.set(key, flip);
      result ^= flip << bit;
    }
    return result;
  }
}

const masked = (bytes: number[], length: number): number[] =>
  bytes.map((byte, i) => byte & (0xff00 >> Math.min(Math.max(length - 8 * i, 0), 8)) & 0xff);

const isNetwork = (bytes: number[], length: number): boolean =>
  length > 0 && masked(bytes, length).every((byte, i) => byte === bytes[i]);
