import { cache } from "react";
import { verdictOf, type Verdict } from "@/lib/views/verdict/verdict";
import type { SnapshotSummary } from "@/lib/views/snapshot-summary";
import { countedSummaryOf, type CountedSummary } from "@/lib/views/summary";
import { parseContainerKey } from "@/lib/model/keys";
import { Refusal } from "@/lib/model/refusal";
import { maskOver } from "@/lib/redact/mask";
import { readSource } from "@/lib/snapshot/sources";
import { services } from "./services";
import { unpackedSize, unpackSource } from "./store/encoding";
import type { SnapshotRow } from "./store/tables";

/** What a permalink shows before any script has run, and all that a chat preview gets. */
export interface Preview {
  gist: SnapshotSummary;
  container: { summary: CountedSummary; verdict: Verdict } | null;
}

/** A preview is made on the main thread, so a larger source is left to the browser. */
const MAX_SOURCE_BYTES = 128 * 1024;
const MAX_REMEMBERED = 500;
const remembered = new Map<string, Preview>();

/** Null if there is no such link, and "unavailable" if the store cannot say or holds only ciphertext. Cached for one request's metadata and page. */
export const previewOf = cache(async (id: string, key: string | undefined): Promise<Preview | null | "unavailable"> => {
  try {
    const row = await services().store.snapshots.find(id);
    if (row.is_encrypted === 1) return "unavailable";
    const name = `${id} ${key?.slice(0, 20)}`;
    const preview = remembered.get(name) ?? (await makePreview(row, key));
    if (remembered.size >= MAX_REMEMBERED) remembered.clear();
    remembered.set(name, preview);
    return preview;
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    return error.code === "not-found" ? null : "unavailable";
  }
});

async function makePreview(row: SnapshotRow, key: string | undefined): Promise<Preview> {
  const gist = JSON.parse(row.gist) as SnapshotSummary;
  const place = parseContainerKey(key ?? (gist.count === 1 ? "0" : ""));
  // One container may hold bare what another names as a password, and only one is read here.
  const canBeMasked = gist.count === 1 || row.may_hold_secrets === 0;
  const packed =
    place && canBeMasked && place.sourceIndex < gist.count
      ? await services()
          .store.snapshots.packedSource(row, place.sourceIndex)
          .catch(() => null)
      : null;
  const found =
    place && packed && unpackedSize(packed) < MAX_SOURCE_BYTES
      ? readSource(unpackSource(row, packed)).containers[place.part]
      : undefined;
  const container = found && (await maskOver([found.source])).container(found);
  if (!container) return { gist, container: null };

  const summary = countedSummaryOf(container, key ?? "0");
  const verdict = verdictOf(container);
  // Evidence can be a whole list or object, and the page only needs to know where it is.
  const claims = verdict.claims.map((claim) => ({
    ...claim,
    evidence: claim.evidence.map((evidence) => ({ ...evidence, value: null })),
  }));
  const { title: name, headline } = summary;
  return {
    gist: { ...gist, count: 1, name, headline },
    container: { summary, verdict: { ...verdict, claims, evidence: [] } },
  };
}
