import type { Pin } from "@/lib/model/pin";
import { PARTIAL_SHARE, type FileUse } from "@/lib/model/snapshot";
import type { Ref, Source } from "@/lib/model/source";
import { excerptOf } from "@/lib/runtimes/common/attachments";
import { withoutEventsOfOthers } from "@/lib/snapshot/context";
import type { Envelope } from "@/lib/snapshot/envelope";
import { SecretFinder } from "./find";
import { Redactor, type RedactOptions, type Removal } from "./redactor";

const LOG_LEFT_OUT = "Logs were left out of this share.";

export interface Described {
  title?: string;
  note?: string;
  pins?: Pin[];
}

/** Passes every text that goes with a snapshot's sources through `rewrite`. */
export function mapTexts<Part extends Omit<Envelope, "sources"> & Described>(
  part: Part,
  rewrite: (text: string, place: string) => string,
): Part {
  const { files, notices, title, note, pins } = part;
  return {
    ...part,
    files: files.map(({ path, use, reason }) => ({
      path: rewrite(path, "a file's name"),
      use,
      reason: reason && rewrite(reason, "a notice"),
    })),
    notices: notices.map(({ code, message }) => ({ code, message: rewrite(message, "a notice") })),
    title: title && rewrite(title, "the title"),
    note: note && rewrite(note, "the note"),
    pins: pins?.map((pin) => ({
      ...pin,
      target: rewrite(pin.target, "a pinned note"),
      text: rewrite(pin.text, "a pinned note"),
    })),
  };
}

export interface SharedPart extends Envelope, Described {
  /** The positions of the sources that go. All of them by default. */
  only?: number[];
  /** The lines of logs that go where whole logs do not. */
  excerpts?: Map<Source, Set<Ref>>;
}

export interface ShareOptions extends RedactOptions {
  logs?: boolean;
}

export interface PreparedShare {
  parts: (Envelope & Described)[];
  removals: Removal[];
  /** The texts to remove that occur nowhere in what goes. */
  unmatched: string[];
}

/**
 * Everything that leaves the machine. The parts are redacted together, so that the sides of a comparison get the same
 * placeholders for the same secrets. What stays behind is searched too: it may name a secret that goes bare.
 */
export async function prepareShare(
  parts: SharedPart[],
  { logs, ...options }: ShareOptions = {},
): Promise<PreparedShare> {
  const finder = await SecretFinder.load();
  const redactor = new Redactor(finder, finder.find(parts.flatMap(({ sources }) => sources)), options);
  const redacted = parts.map(({ sources: all, only, excerpts, files, notices, title, note, pins }) => {
    const going = only?.flatMap((position) => all[position] ?? []) ?? all;
    // A notice or a file's name can name any container of the dump.
    const isWhole = going.length === all.length;
    const cut = logs ? going : going.map((source) => excerptOf(source, excerpts?.get(source)));
    const reason = excerpts?.size ? "Only the lines that are quoted were shared." : LOG_LEFT_OUT;
    const part = {
      sources: (isWhole ? cut : withoutEventsOfOthers(cut, all)).map((source) =>
        redactor.source(source, parts.length > 1 || going.length > 1),
      ),
      files: isWhole
        ? files.map((file): FileUse => (file.use === "log" && !logs ? { ...file, use: "skipped", reason } : file))
        : [],
      notices: isWhole ? notices : [PARTIAL_SHARE],
      title,
      note,
      pins,
    };
    return mapTexts(part, (text, place) => redactor.text(text, place));
  });
  return { parts: redacted, removals: redactor.removals, unmatched: redactor.unmatched };
}
