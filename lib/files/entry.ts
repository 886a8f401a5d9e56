import type { Budget } from "./limits";

export const SNIFF_BYTES = 2048;
export const LOG_TAIL_BYTES = 256 * 1024;

export type Role = "dump" | "log" | "other";

/** What one read of files goes by. */
export interface Intake {
  budget: Budget;
  /** What to do with a file in a folder or an archive, judged by its name and how it starts. */
  roleOf(path: string, head: Uint8Array): Role;
}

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
  private role: Role | undefined;

  constructor(
    private readonly path: string,
    private readonly bundled: boolean,
    private readonly intake: Intake,
  ) {
    if (bundled) intake.budget.enterEntry();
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

  private decide(): Role {
    if (this.role) return this.role;
    this.role = this.intake.roleOf(this.path, concat(this.chunks));
    this.charge(this.held);
    if (this.isSkipped) this.chunks = [];
    return this.role;
  }

  private charge(bytes: number): void {
    if (this.role === "dump") this.intake.budget.keep(bytes);
    else if (this.role) this.intake.budget.skip(bytes);
  }
}
