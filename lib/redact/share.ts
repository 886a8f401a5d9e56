import { PARTIAL_SHARE } from "@/lib/model/snapshot";
import { withoutLogs } from "@/lib/runtimes/common/attachments";
import { withoutEventsOfOthers } from "@/lib/snapshot/context";
import type { Envelope } from "@/lib/snapshot/envelope";
import { SecretFinder } from "./find";
import { Redactor, type RedactOptions, type Removal } from "./redactor";

const LOG_LEFT_OUT = { use: "skipped", reason: "Logs were left out of this share." } as const;

interface Described {
  title?: string;
  note?: string;
}

export interface SharedPart extends Envelope, Described {
  /** The positions of the sources that go. All of them by default. */
  only?: number[];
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
  const redacted = parts.map(({ sources: all, only, files, notices, title, note }) => {
    const going = only?.flatMap((position) => all[position] ?? []) ?? all;
    // A notice or a file's name can name any container of the dump.
    const isWhole = going.length === all.length;
    return {
      sources: (isWhole ? going : withoutEventsOfOthers(going, all)).map((source) =>
        redactor.source(logs ? source : withoutLogs(source), parts.length > 1 || going.length > 1),
      ),
      files: (isWhole ? files : []).map(({ path, use, reason }) => ({
        path: redactor.text(path, "a file's name"),
        ...(use === "log" && !logs ? LOG_LEFT_OUT : { use, reason: reason && redactor.text(reason, "a notice") }),
      })),
      notices: (isWhole ? notices : [PARTIAL_SHARE]).map(({ code, message }) => ({
        code,
        message: redactor.text(message, "a notice"),
      })),
      title: title && redactor.text(title, "the title"),
      note: note && redactor.text(note, "the note"),
    };
  });
  return { parts: redacted, removals: redactor.removals, unmatched: redactor.unmatched };
}

/** The same for one snapshot. */
export async function prepareOne(
  part: SharedPart,
  options?: ShareOptions,
): Promise<Envelope & Described & Pick<PreparedShare, "removals">> {
  const {
    parts: [redacted = { sources: [], files: [], notices: [] }],
    removals,
  } = await prepareShare([part], options);
  return { ...redacted, removals };
}
