import type { ShareQuery } from "@/lib/api/queries";
import * as schemas from "@/lib/api/schemas";
import { Refusal } from "@/lib/model/refusal";
import { prepareLink, refuseUnmatched } from "@/lib/share/prepare";
import { snapshotOf } from "@/lib/snapshot/sources";
import { clip } from "@/lib/util/text";
import { parseInstant } from "@/lib/util/time";
import { packEncrypted, packSnapshot, type Packed } from "../store/encoding";
import { jsonPart, partsOf, readPart, textOfPart, textPart, type Upload } from "./upload";

export interface ShareJob {
  upload: Upload;
  query: ShareQuery;
  /** The names of the upload's parts: `file`, or the two sides of a comparison. */
  names: string[];
  collectionId?: string;
}

/** An upload, ready to be stored. */
export async function packUpload(
  { upload, query, names, collectionId }: ShareJob,
  maxBytes: number,
): Promise<Packed[]> {
  const parts = await partsOf(upload);
  if (query.encrypted)
    return Promise.all(names.map(async (name) => packEncrypted(await jsonPart(parts, name, schemas.encrypted))));

  const given = [];
  for (const name of names) {
    const field = (key: string): string => (name === "file" ? key : `${name}.${key}`);
    const capturedAt = query.capturedAt ?? textPart(parts, field("capturedAt"));
    if (capturedAt && !parseInstant(capturedAt))
      throw new Refusal(
        "bad-request",
        `The part "${field("capturedAt")}" must be a time such as 2026-04-08T08:25:24Z.`,
      );
    given.push({
      snapshot: await readPart(parts, name, maxBytes),
      title: query.title ?? textPart(parts, field("title")),
      note: query.note ?? textPart(parts, field("note")),
      pins: parts.has(field("pins")) ? await jsonPart(parts, field("pins"), schemas.pins) : undefined,
      capturedAt: Date.parse(parseInstant(capturedAt) ?? "") || undefined,
    });
  }
  const words = (parts.get("word") ?? []).slice(0, 100).map((file) => textOfPart(file).slice(0, 200));
  const prepared = query.redact
    ? await prepareLink(given, {
        logs: query.logs,
        include: query.include,
        removeCopies: query.removeCopies,
        anonymize: query.anonymize,
        words,
      })
    : undefined;
  if (prepared) refuseUnmatched(prepared);
  return given.map((part, i) => {
    const redacted = prepared?.parts[i];
    const { title = "", note = "", pins } = redacted ?? part;
    const packed = packSnapshot(redacted ? snapshotOf(redacted) : part.snapshot, {
      title: clip(title, 200),
      note: clip(note, 2000),
      pins,
      collectionId,
      isRedacted: query.redact || query.redacted,
    });
    return { ...packed, capturedAt: part.capturedAt ?? packed.capturedAt };
  });
}
