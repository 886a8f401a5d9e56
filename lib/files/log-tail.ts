import ansiRegex from "ansi-regex";
import { parseEmbedded, valueAt } from "@/lib/util/json";
import { clip } from "@/lib/util/units";
import { decode } from "./decode";
import { concat } from "./streams";

export const LOG_LINES = 200;
export const LOG_TAIL_BYTES = 256 * 1024;
const MAX_LINE = 4000;
const MAX_OWNERS = 1000;

/** The end of one container's log. */
export interface LogPart {
  /** Whose it is, if the file says so. */
  owner?: string;
  isPrevious?: boolean;
  lines: string[];
}

/** Says whose a line is, in a file of several containers' logs. */
export type LogSplitter = (line: string) => [owner: string, text: string] | undefined;

/** The last lines of a text. They are copied, since a slice would keep the whole text in memory. */
export function tailOf(text: string): string[] {
  const tail = text.slice(-LOG_TAIL_BYTES).trimEnd();
  const lines =
    tail === ""
      ? []
      : tail
          .replace(ansiRegex(), "")
          .split(/\r?\n/)
          .slice(text.length > LOG_TAIL_BYTES && tail.includes("\n") ? 1 : 0)
          .slice(-LOG_LINES);
  // Docker's json-file form.
  const records = lines.flatMap((line) => {
    const log = line.startsWith('{"log":') ? valueAt(parseEmbedded(line), "log") : undefined;
    return typeof log === "string" ? [log.replace(/\r?\n$/, "")] : [];
  });
  return structuredClone(
    (records.length > 0 && records.length >= lines.length - 2 ? records : lines).map((line) => clip(line, MAX_LINE)),
  );
}

/** Takes a log in chunk by chunk, and holds only its end, or that of each container in it. */
export class LogTail {
  private readonly chunks: Uint8Array[] = [];
  private held = 0;
  private readonly decoder = new TextDecoder();
  private unfinished = "";
  private readonly byOwner = new Map<string, string[]>();

  constructor(private readonly split: LogSplitter | undefined) {}

  write(chunk: Uint8Array): void {
    if (this.split) return this.sort(this.decoder.decode(chunk, { stream: true }));
    this.held += this.chunks[this.chunks.push(chunk) - 1]?.length ?? 0;
    while (this.held - (this.chunks[0]?.length ?? 0) > LOG_TAIL_BYTES) this.held -= this.chunks.shift()?.length ?? 0;
  }

  end(): LogPart[] {
    if (!this.split) return [{ lines: tailOf(decode(concat(this.chunks))) }];
    this.sort("\n");
    return [...this.byOwner].map(([owner, lines]) => ({ owner, lines: tailOf(lines.join("\n")) }));
  }

  private sort(text: string): void {
    const lines = (this.unfinished + text).split(/\r?\n/);
    this.unfinished = lines.pop()?.slice(0, MAX_LINE) ?? "";
    for (const line of lines) {
      const [owner, own = ""] = this.split?.(line.slice(0, MAX_LINE)) ?? [];
      if (owner === undefined || (!this.byOwner.has(owner) && this.byOwner.size === MAX_OWNERS)) continue;
      const kept = this.byOwner.get(owner) ?? [];
      this.byOwner.set(owner, kept.push(own) > 10 * LOG_LINES ? structuredClone(kept.slice(-LOG_LINES)) : kept);
    }
  }
}
