import type { Budget } from "./limits";
import { roleOf, SNIFF_BYTES } from "./sniff";

export const LOG_TAIL_BYTES = 256 * 1024;

export interface Entry {
  path: string;
  bytes: Uint8Array;
  /** For a log, `bytes` is its tail. */
  role: "dump" | "log";
  /** It came in a folder or an archive, where unrelated files are to be expected. */
  bundled: boolean;
}

export function concat(chunks: Uint8Array[]): Uint8Array {
  if (chunks.length === 1 && chunks[0]) return chunks[0];
  const bytes = new Uint8Array(chunks.reduce((size, chunk) => size + chunk.length, 0));
  let offset = 0;
  for (const chunk of chunks) {
    bytes.set(chunk, offset);
    offset += chunk.length;
  }
  return bytes;
}

/** Takes in one file chunk by chunk, and holds on to only what its first bytes show to be needed. */
export class EntryCollector {
  private chunks: Uint8Array[] = [];
  private held = 0;
  private role: ReturnType<typeof roleOf> | undefined;

  constructor(
    private readonly path: string,
    private readonly bundled: boolean,
    private readonly budget: Budget,
  ) {
    if (bundled) budget.enterEntry();
    else this.role = "dump";
  }

  get isSkipped(): boolean {
    return this.role === "other";
  }

  write(chunk: Uint8Array): void {
    this.charge(chunk.length);
    if (this.isSkipped) return;
    this.chunks.push(chunk);
    this.held += chunk.length;
    if (this.held >= SNIFF_BYTES) this.decide();
    while (this.role === "log" && this.held - (this.chunks[0]?.length ?? 0) > LOG_TAIL_BYTES) {
      this.held -= this.chunks.shift()?.length ?? 0;
    }
  }

  end(): Entry | undefined {
    const role = this.decide();
    if (role === "other") return undefined;
    const bytes = concat(this.chunks);
    return {
      path: this.path,
      role,
      bundled: this.bundled,
      bytes: role === "log" ? bytes.slice(-LOG_TAIL_BYTES) : bytes,
    };
  }

  private decide(): ReturnType<typeof roleOf> {
    if (this.role) return this.role;
    this.role = roleOf(this.path, concat(this.chunks));
    this.charge(this.held);
    if (this.isSkipped) this.chunks = [];
    return this.role;
  }

  private charge(bytes: number): void {
    if (this.role === "dump") this.budget.keep(bytes);
    else if (this.role) this.budget.skip(bytes);
  }
}
