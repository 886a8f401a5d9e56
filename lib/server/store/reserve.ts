import { randomBytes } from "node:crypto";
import { appendFile, rm, stat, truncate } from "node:fs/promises";
import { MIB } from "@/lib/util/units";

/** SQLite logs each page that it overwrites and each that it moves, so a deletion takes twice what it frees. */
const roomToDelete = (bytes: number): number => 2 * bytes + MIB / 2;

/** A file that holds disk space, to be given up when a link is deleted on a full disk. */
export class Reserve {
  private turn: Promise<unknown> = Promise.resolve();

  constructor(private readonly file: string) {}

  /** Makes it large enough to delete a link of this size. Throws if the disk has no room, and then takes none of it. */
  cover(bytes: number): Promise<void> {
    const grown = this.turn.then(() => this.grow(bytes));
    this.turn = grown.catch(() => undefined);
    return grown;
  }

  private async grow(bytes: number): Promise<void> {
    const size = (await stat(this.file).catch(() => undefined))?.size ?? 0;
    try {
      // Random, because some file systems compress.
      for (let left = roomToDelete(bytes) - size; left > 0; left -= MIB)
        await appendFile(this.file, randomBytes(Math.min(left, MIB)));
    } catch (error) {
      await truncate(this.file, size).catch(() => undefined);
      throw error;
    }
  }

  release(): Promise<void> {
    return rm(this.file, { force: true });
  }
}
