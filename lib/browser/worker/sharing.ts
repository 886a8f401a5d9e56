import { uploadRedacted, type UploadOptions } from "@/lib/api/client";
import type { CreatedSnapshot } from "@/lib/api/schemas";
import { Refusal } from "@/lib/model/refusal";
import { prepareShare, type PreparedShare, type ShareOptions } from "@/lib/redact/share";
import { isLog } from "@/lib/runtimes/common/attachments";
import { withContext } from "@/lib/snapshot/context";
import { envelopeOf, writeEnvelope } from "@/lib/snapshot/envelope";
import { snapshotOf } from "@/lib/snapshot/sources";
import { groupBy } from "@/lib/util/group";
import { listOf } from "@/lib/util/units";
import { changeItem } from "../library";
import { deleteLink } from "../links";
import { placeOf } from "../place";
import { indexFor, itemOf } from "./reader";
import { snapshotFor } from "./snapshots";

/** A snapshot to share, as the dialog shows it. Nothing else of it goes. */
export interface SharePart {
  id: string;
  /** The positions of the sources that go. */
  sources: number[];
  /** All of its containers go, so every source keeps its position. */
  isWhole: boolean;
  title: string;
  note: string;
  capturedAt?: string;
}

/** A link, and whether the library could keep its delete token. */
export type SharedLink = CreatedSnapshot & { isRemembered: boolean };

interface Contents {
  hasLogs: boolean;
  /** How many objects of each kind go beside the containers. */
  context: [kind: string, count: number][];
}

async function redactParts(parts: SharePart[], choices: ShareOptions): Promise<PreparedShare & Contents> {
  const chosen = await Promise.all(
    parts.map(async ({ id, sources, title, note }) => {
      const snapshot = await snapshotFor(id);
      const only = withContext(snapshot, sources);
      const going = new Set(only.map((position) => snapshot.sources[position]));
      const around = snapshot.resources.filter(
        ({ kind, source }) => going.has(source) && kind !== "Pod" && kind !== "capture",
      );
      return { ...envelopeOf(snapshot), only, around, title, note };
    }),
  );
  const hasLogs = chosen.some(({ sources, only }) => only.some((position) => sources[position]?.documents.some(isLog)));
  const kinds = groupBy(
    chosen.flatMap(({ around }) => around),
    ({ kind }) => kind,
  );
  return {
    ...(await prepareShare(chosen, choices)),
    hasLogs,
    context: [...kinds].map(([kind, { length }]) => [kind, length]),
  };
}

export async function previewShare(
  parts: SharePart[],
  choices: ShareOptions,
): Promise<Omit<PreparedShare, "parts"> & Contents> {
  const { removals, unmatched, hasLogs, context } = await redactParts(parts, choices);
  return { removals, unmatched, hasLogs, context };
}

/** A text to remove that is found nowhere is probably misspelt, and what was meant would go out. */
async function readyToSend(parts: SharePart[], choices: ShareOptions): Promise<PreparedShare["parts"]> {
  const { parts: redacted, unmatched } = await redactParts(parts, choices);
  if (unmatched.length === 0) return redacted;
  throw new Refusal(
    "bad-request",
    `Nothing was sent: ${listOf(unmatched.map((text) => `"${text}"`))} was not found. Check its spelling, or take it off the list.`,
  );
}

/** What would be uploaded, to look at or to send some other way. */
export async function redactedFile(parts: SharePart[], choices: ShareOptions): Promise<Blob> {
  const envelopes = await readyToSend(parts, choices);
  const joined = {
    sources: envelopes.flatMap(({ sources }) => sources),
    files: envelopes.flatMap(({ files }) => files),
    notices: envelopes.flatMap(({ notices }) => notices),
  };
  return new Blob([writeEnvelope(joined)], { type: "application/json" });
}

export async function share(
  parts: SharePart[],
  choices: ShareOptions,
  options: Pick<UploadOptions, "expires" | "uploadToken" | "collection">,
): Promise<SharedLink[]> {
  // Reading the result first means that a removal which breaks a document is reported before anything is sent.
  const ready = (await readyToSend(parts, choices)).map((part) => ({
    ...part,
    index: indexFor(snapshotOf(part)),
  }));
  const created: SharedLink[] = [];
  for (const [i, { title = "", note, index, ...envelope }] of ready.entries()) {
    const { id = "", capturedAt } = parts[i] ?? {};
    const link = await uploadOrUndo(created, new Blob([writeEnvelope(envelope)]), {
      ...options,
      title,
      note,
      capturedAt,
      keepsSecrets: Boolean(choices.keep?.length),
    });

    const item = itemOf({
      ...link,
      title,
      note: note || null,
      capturedAt: capturedAt ?? new Date().toISOString(),
      capturedAtGiven: capturedAt !== undefined,
      ...index,
    });
    const isRemembered = await changeItem(link.id, () => ({
      ...item,
      deleteToken: link.deleteToken,
      madeFrom: placeOf(id) === "local" ? id : undefined,
    })).then(
      () => true,
      () => false,
    );
    created.push({ ...link, isRemembered });
  }
  return created;
}

/** Half of a comparison is of no use, and the refusal may say that nothing was changed. */
async function uploadOrUndo(earlier: SharedLink[], envelope: Blob, options: UploadOptions): Promise<CreatedSnapshot> {
  try {
    return await uploadRedacted("", envelope, options);
  } catch (error) {
    const undone = await Promise.allSettled(earlier.map((link) => deleteLink({ ...link, kind: "shared" })));
    if (undone.every(({ status }) => status === "fulfilled")) throw error;
    throw new Refusal("unavailable", "Only the left side could be uploaded. You can delete its link from the library.");
  }
}
