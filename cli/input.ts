import { createReadStream, openAsBlob } from "node:fs";
import { access, constants, readdir, readFile, stat } from "node:fs/promises";
import { dirname, isAbsolute, join, normalize, sep } from "node:path";
import type { InputFile } from "@/lib/files/unpack";
import type { Snapshot } from "@/lib/model/snapshot";
import { readSnapshot, type ReadOptions } from "@/lib/snapshot/read";
import { MIB } from "@/lib/util/units";
import { complain, printNotices, UsageError } from "./terminal";

const REASONS: Record<string, string> = {
  ENOENT: "there is no such file",
  EACCES: "permission denied",
  ELOOP: "its links form a loop",
};
/** Up to here a file is read in one piece, which is faster than a stream. */
const READ_WHOLE_BYTES = 128 * MIB;

/** Reads files, folders and standard input as one dump, and prints the notices. */
export async function readInput(paths: string[], options?: ReadOptions): Promise<Snapshot> {
  if (paths.length === 0 && process.stdin.isTTY)
    throw new UsageError("Name a file, or pipe a dump in: docker inspect NAME | inspectdeck explain");
  const files: InputFile[] = [];
  for (const path of paths.length > 0 ? paths : ["-"]) {
    try {
      for (const file of await filesAt(path)) files.push({ ...file, path: normalize(file.path), base: baseOf(path) });
    } catch (error) {
      throw new UsageError(cannotRead(path, error));
    }
  }
  const dump = await readSnapshot(files, options);
  printNotices(dump.notices);
  return dump;
}

/** The folders above what was given, unless they are below the current one. They would go into a share. */
function baseOf(path: string): string {
  return isAbsolute(path) || normalize(path).startsWith("..") ? join(dirname(path), sep) : "";
}

function cannotRead(path: string, error: unknown): string {
  const { code = "", message } = error as NodeJS.ErrnoException;
  return `Cannot read ${path}: ${REASONS[code] ?? message}.`;
}

async function filesAt(path: string): Promise<InputFile[]> {
  if (path === "-") return [{ path: "standard input", content: process.stdin }];
  const stats = await stat(path);
  await access(path, constants.R_OK);
  if (stats.isDirectory()) return filesIn(path);
  if (!stats.isFile()) return [{ path, content: createReadStream(path) }];
  return [{ path, content: stats.size <= READ_WHOLE_BYTES ? await readFile(path) : createReadStream(path) }];
}

/** Links, sockets and devices inside a folder are left alone. */
async function filesIn(folder: string): Promise<InputFile[]> {
  const files: InputFile[] = [];
  const entries = await readdir(folder, { withFileTypes: true });
  for (const entry of entries.sort((a, b) => (a.name < b.name ? -1 : 1))) {
    const path = join(folder, entry.name);
    try {
      if (entry.isDirectory()) for (const file of await filesIn(path)) files.push(file);
      if (!entry.isFile()) continue;
      await access(path, constants.R_OK);
      // A log that is being written changes under a Blob, which then refuses to be read.
      files.push({
        path,
        inFolder: true,
        content: path.endsWith("-json.log")
          ? await endOf(path)
          : path.endsWith(".log")
            ? streamOf(path)
            : await openAsBlob(path),
      });
    } catch (error) {
      complain(cannotRead(path, error));
    }
  }
  return files;
}

/** It opens the file only when its turn comes. */
async function* streamOf(path: string): AsyncGenerator<Uint8Array> {
  yield* createReadStream(path);
}

async function endOf(path: string): Promise<Uint8Array> {
  const { size } = await stat(path);
  const start = Math.max(size - MIB / 4, 0);
  const tail = Buffer.concat((await createReadStream(path, { start }).toArray()) as Buffer[]);
  return start === 0 ? tail : tail.subarray(tail.indexOf("\n") + 1);
}
