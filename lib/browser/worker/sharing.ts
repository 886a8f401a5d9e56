import { causesOf } from "@/lib/analysis/causes/causes";
import type { UploadPart } from "@/lib/api/client";
import type { Pin } from "@/lib/model/pin";
import { Refusal } from "@/lib/model/refusal";
import { SecretFinder } from "@/lib/redact/find";
import { isLog } from "@/lib/runtimes/common/attachments";
import { lostCauses } from "@/lib/share/excerpts";
import { prepareLink, refuseUnmatched, type LinkOptions, type LinkPart, type PreparedLink } from "@/lib/share/prepare";
import { withContext } from "@/lib/snapshot/context";
import { writeEnvelope } from "@/lib/snapshot/envelope";
import { snapshotOf } from "@/lib/snapshot/sources";
import { groupBy, unique } from "@/lib/util/group";
import type { LibraryItem } from "../library";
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
  pins: Pin[];
}

export interface SharePreview extends Omit<PreparedLink, "parts"> {
  hasLogs: boolean;
  /** The log lines that go, as they go, where only the quoted ones do. */
  quotedLines: string[];
  /** How many objects of each kind go beside the containers. */
  context: [kind: string, count: number][];
  /** The causes that the link would not show as they are seen here. */
  lostCauses: string[];
}

/** What the page uploads, and what it then puts in the library. */
export interface PackedShare {
  uploads: UploadPart[];
  item: LibraryItem;
}

const MAX_PREVIEWED_LINES = 200;

async function prepared(
  parts: SharePart[],
  choices: LinkOptions,
): Promise<PreparedLink & { chosen: Required<Pick<LinkPart, "snapshot" | "only">>[] }> {
  const chosen = await Promise.all(
    parts.map(async ({ id, sources, title, note, pins }) => {
      const snapshot = await snapshotFor(id);
      return { snapshot, only: withContext(snapshot, sources), title, note, pins };
    }),
  );
  return { ...(await prepareLink(chosen, choices)), chosen };
}

export async function previewShare(parts: SharePart[], choices: LinkOptions): Promise<SharePreview> {
  const { chosen, parts: going, ...found } = await prepared(parts, choices);
  const around = chosen.flatMap(({ snapshot, only }) => {
    const sources = new Set(only.map((position) => snapshot.sources[position]));
    return snapshot.resources.filter(({ kind, source }) => sources.has(source) && kind !== "Pod" && kind !== "capture");
  });
  const lines =
    choices.logs === "quoted"
      ? going.flatMap(({ sources }) =>
          sources.flatMap(({ documents }) => documents.filter(isLog).flatMap((log) => log.lines as string[])),
        )
      : [];
  return {
    ...found,
    hasLogs: chosen.some(({ snapshot, only }) =>
      only.some((position) => snapshot.sources[position]?.documents.some(isLog)),
    ),
    quotedLines: unique(lines).slice(0, MAX_PREVIEWED_LINES),
    context: [...groupBy(around, ({ kind }) => kind)].map(([kind, { length }]) => [kind, length]),
    lostCauses: chosen.flatMap(({ snapshot }, i) =>
      going[i] && parts[i]?.isWhole && causesOf(snapshot).length > 0 ? lostCauses(snapshot, snapshotOf(going[i])) : [],
    ),
  };
}

/** What would be uploaded, to look at or to send some other way. */
export async function redactedFile(parts: SharePart[], choices: LinkOptions): Promise<Blob> {
  const { parts: envelopes, ...found } = await prepared(parts, choices);
  refuseUnmatched(found);
  const joined = {
    sources: envelopes.flatMap(({ sources }) => sources),
    files: envelopes.flatMap(({ files }) => files),
    notices: envelopes.flatMap(({ notices }) => notices),
  };
  return new Blob([writeEnvelope(joined)], { type: "application/json" });
}

export async function packShare(parts: SharePart[], choices: LinkOptions, isEncrypted: boolean): Promise<PackedShare> {
  const { parts: going, ...found } = await prepared(parts, choices);
  refuseUnmatched(found);
  // Reading the result first means that a removal which breaks a document is reported before anything is sent.
  const [index] = going.map((part) => indexFor(snapshotOf(part)));
  const [first] = parts;
  if (!index || !first) throw new Refusal("empty", "There is nothing to share.");
  const cipher = isEncrypted ? await import("@/lib/share/encryption") : undefined;
  const key = cipher?.newKey();
  const uploads = going.map(({ title, note, pins, ...envelope }, i): UploadPart => {
    const [text, described] = [writeEnvelope(envelope), { title, note, pins, capturedAt: parts[i]?.capturedAt }];
    return cipher && key
      ? { file: new Blob([cipher.encrypt(key, text, { ...described, mayHoldSecrets: Boolean(choices.keep?.length) })]) }
      : { file: new Blob([text]), ...described };
  });
  const item = itemOf({
    ...index,
    id: "",
    title: going.map(({ title }) => title).join(" ↔ "),
    note: going[0]?.note || null,
    capturedAt: first.capturedAt ?? new Date().toISOString(),
    capturedAtGiven: first.capturedAt !== undefined,
    expiresAt: null,
  });
  const madeFrom = parts.length === 1 && placeOf(first.id) === "local" ? first.id : undefined;
  return { uploads, item: { ...item, key, madeFrom, mapping: choices.anonymize ? found.mapping : undefined } };
}

/** Loads what a download needs while the server is known to be there. */
export const warmSharing = async (): Promise<void> => void (await SecretFinder.load());
