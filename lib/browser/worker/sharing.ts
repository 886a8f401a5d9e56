import { defaultTitle } from "@/lib/analysis/gist";
import { summariesOf } from "@/lib/analysis/summary";
import { uploadRedacted, type UploadOptions } from "@/lib/api/client";
import type { CreatedSnapshot } from "@/lib/api/schemas";
import { isLog, withoutLogs } from "@/lib/formats/attachments";
import { writeEnvelope } from "@/lib/formats/envelope";
import { dumpOf } from "@/lib/formats/registry";
import type { Source } from "@/lib/model/container";
import { redact, type RedactOptions, type Removal } from "@/lib/redact/redact";
import { changeItem, isLocal } from "../library";
import { dumpFor, itemOf, overview } from "./snapshots";

/** A snapshot to share, and the positions of the sources that go. */
export interface SharePart {
  id: string;
  sources: number[];
}

export type ShareChoices = Omit<RedactOptions, "scope"> & { logs: boolean };

async function redactParts(parts: SharePart[], { logs, ...options }: ShareChoices) {
  const dumps = await Promise.all(parts.map(({ id }) => dumpFor(id)));
  const chosen = parts.map((part, i) =>
    part.sources.flatMap((position): Source | [] => dumps[i]?.sources[position] ?? []),
  );
  const hasLogs = chosen.flat().some(({ documents }) => documents.some(isLog));
  // All parts are redacted together, so that the sides of a comparison get the same placeholders for the same secrets.
  const redaction = await redact(logs ? chosen.flat() : chosen.flat().map(withoutLogs), options);
  const rest = [...redaction.sources];
  const envelopes = chosen.map(({ length }, i) => ({
    sources: rest.splice(0, length),
    notices: (dumps[i]?.notices ?? []).map(({ code, message }) => ({ code, message: redaction.text(message) })),
  }));
  return { ...redaction, envelopes, hasLogs };
}

export async function previewShare(
  parts: SharePart[],
  choices: ShareChoices,
): Promise<{ removals: Removal[]; hasLogs: boolean }> {
  const { removals, hasLogs } = await redactParts(parts, choices);
  return { removals, hasLogs };
}

/** What would be uploaded, to look at or to send some other way. */
export async function redactedFile(parts: SharePart[], choices: ShareChoices): Promise<Blob> {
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

export async function share(
  parts: SharePart[],
  choices: ShareChoices,
  options: UploadOptions,
): Promise<CreatedSnapshot[]> {
  const { envelopes, text } = await redactParts(parts, choices);
  const created: CreatedSnapshot[] = [];
  for (const [i, envelope] of envelopes.entries()) {
    const id = parts[i]?.id ?? "";
    const from = await overview(id);
    // Reading the result first means that a removal which breaks a document is reported before anything is sent.
    const summaries = summariesOf(dumpOf(envelope.sources, []));
    const title = text(
      options.title ?? (from.title === defaultTitle(from.summaries) ? defaultTitle(summaries) : from.title),
    ).slice(0, 200);
    const note = text(options.note ?? from.note ?? "");
    const capturedAt = options.capturedAt ?? (from.capturedAtGiven ? from.capturedAt : undefined);
    const link = await uploadRedacted("", new Blob([writeEnvelope(envelope)]), { ...options, title, note, capturedAt });
    created.push(link);
    const item = itemOf({
      ...link,
      title,
      note: note || null,
      capturedAt: capturedAt ?? new Date().toISOString(),
      capturedAtGiven: capturedAt !== undefined,
      summaries,
    });
    await changeItem(link.id, () => ({
      ...item,
      deleteToken: link.deleteToken,
      madeFrom: isLocal(id) ? id : undefined,
    })).catch(() => undefined);
  }
  return created;
}
