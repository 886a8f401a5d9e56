import { defaultTitle } from "@/lib/analysis/gist";
import { summariesOf } from "@/lib/analysis/summary";
import { uploadRedacted, type UploadOptions } from "@/lib/api/client";
import type { CreatedSnapshot } from "@/lib/api/schemas";
import { isLog } from "@/lib/formats/attachments";
import { writeEnvelope } from "@/lib/formats/envelope";
import { dumpOf } from "@/lib/formats/registry";

import type { Removal } from "@/lib/redact/redact";
import { prepareShare, type ShareOptions } from "@/lib/redact/share";
import { changeItem, isLocal } from "../library";
import { dumpFor, itemOf, overview } from "./snapshots";

/** A snapshot to share, and the positions of the sources that go. */
export interface SharePart {
  id: string;
  sources: number[];
}

/** A link, and whether the library could keep its delete token. */
export type SharedLink = CreatedSnapshot & { isRemembered: boolean };

async function redactParts(parts: SharePart[], choices: ShareOptions) {
  const chosen = await Promise.all(parts.map(async ({ id, sources }) => ({ ...(await dumpFor(id)), only: sources })));
  const hasLogs = chosen.some(({ sources, only }) => only.some((position) => sources[position]?.documents.some(isLog)));
  return { ...(await prepareShare(chosen, choices)), hasLogs };
}

export async function previewShare(
  parts: SharePart[],
  choices: ShareOptions,
): Promise<{ removals: Removal[]; hasLogs: boolean }> {
  const { removals, hasLogs } = await redactParts(parts, choices);
  return { removals, hasLogs };
}

/** What would be uploaded, to look at or to send some other way. */
export async function redactedFile(parts: SharePart[], choices: ShareOptions): Promise<Blob> {
  const { envelopes } = await redactParts(parts, choices);
  return new Blob(
    [
      writeEnvelope({
        sources: envelopes.flatMap(({ sources }) => sources),
        notices: envelopes.flatMap(({ notices }) => notices),
      }),
    ],
    { type: "application/json" },
  );
}

export async function share(parts: SharePart[], choices: ShareOptions, options: UploadOptions): Promise<SharedLink[]> {
  const { envelopes, text } = await redactParts(parts, choices);
  const created: SharedLink[] = [];
  for (const [i, envelope] of envelopes.entries()) {
    const id = parts[i]?.id ?? "";
    const from = await overview(id);
    // Reading the result first means that a removal which breaks a document is reported before anything is sent.
    const summaries = summariesOf(dumpOf(envelope.sources, []));
    const title = text(
      options.title ?? (from.title === defaultTitle(from.summaries) ? defaultTitle(summaries) : from.title),
    );
    const note = text(options.note ?? from.note ?? "");
    const capturedAt = options.capturedAt ?? (from.capturedAtGiven ? from.capturedAt : undefined);
    const link = await uploadRedacted("", new Blob([writeEnvelope(envelope)]), { ...options, title, note, capturedAt });

    const item = itemOf({
      ...link,
      title,
      note: note || null,
      capturedAt: capturedAt ?? new Date().toISOString(),
      capturedAtGiven: capturedAt !== undefined,
      summaries,
    });
    const isRemembered = await changeItem(link.id, () => ({
      ...item,
      deleteToken: link.deleteToken,
      madeFrom: isLocal(id) ? id : undefined,
    })).then(
      () => true,
      () => false,
    );
    created.push({ ...link, isRemembered });
  }
  return created;
}
