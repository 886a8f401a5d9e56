import { Refusal } from "@/lib/model/refusal";
import type { Snapshot } from "@/lib/model/snapshot";
import { mapTexts, redactParts, type Described, type PreparedShare } from "@/lib/redact/share";
import type { Envelope } from "@/lib/snapshot/envelope";
import { unique } from "@/lib/util/group";
import { listOf } from "@/lib/util/text";
import type { Pseudonym } from "./anonymize/anonymizer";
import type { LinkOptions } from "./choices";
import { Omitter } from "./config-files";
import { selectionOf } from "./selection";

export interface LinkPart extends Described {
  snapshot: Snapshot;
  /** The positions of the sources that go. All of them by default. */
  only?: number[];
}

export interface PreparedLink extends PreparedShare {
  mapping: Pseudonym[];
}

/** Everything that leaves the machine: cut to what is needed, redacted, and anonymised if that is wanted. */
export async function prepareLink(parts: LinkPart[], options: LinkOptions = {}): Promise<PreparedLink> {
  const { anonymize, words = [] } = options;
  const omitter = new Omitter();
  const redacted = await redactParts(
    parts.map(({ snapshot, only, title, note, pins }) => ({
      ...selectionOf(snapshot, only, omitter, options),
      ...{ title, note, pins },
    })),
    parts.flatMap(({ snapshot }) => snapshot.sources),
    options,
  );
  if (!anonymize) return { ...redacted, mapping: [] };

  const { Anonymizer } = await import("./anonymize/anonymizer");
  const wanted = unique(words.map((word) => word.trim()).filter(Boolean));
  const texts: string[] = [];
  for (const part of redacted.parts) mapTexts(part, (text) => (texts.push(text), text));
  const anonymizer = new Anonymizer(
    parts.map(({ snapshot }) => snapshot),
    wanted,
    texts,
  );
  const anonymous = redacted.parts.map((part) =>
    mapTexts({ ...part, sources: part.sources.map((source) => anonymizer.source(source)) }, (text) =>
      anonymizer.text(text),
    ),
  );
  const { mapping } = anonymizer;
  const isFound = (word: string): boolean =>
    mapping.some(({ real }) => real.toLowerCase().includes(word.toLowerCase()));
  return {
    ...redacted,
    parts: anonymous,
    mapping,
    unmatched: [...redacted.unmatched, ...wanted.filter((word) => !isFound(word))],
  };
}

/** A text to remove that is found nowhere is probably misspelt, and what was meant would go out. */
export function refuseUnmatched({ unmatched }: Pick<PreparedLink, "unmatched">): void {
  if (unmatched.length > 0)
    throw new Refusal(
      "bad-request",
      `Nothing was sent or saved: ${listOf(unmatched.map((text) => `"${text}"`))} was not found. Check its spelling, or leave it out.`,
    );
}

/** The same for one whole snapshot. */
export async function prepareOne(
  part: LinkPart,
  options?: LinkOptions,
): Promise<Envelope & Described & Pick<PreparedLink, "removals" | "mapping">> {
  const prepared = await prepareLink([part], options);
  refuseUnmatched(prepared);
  const {
    parts: [only = { sources: [], files: [], notices: [] }],
    removals,
    mapping,
  } = prepared;
  return { ...only, removals, mapping };
}
