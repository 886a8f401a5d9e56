import type { ShareQuery } from "@/lib/api/schemas";
import { analysisJson, comparisonJson } from "@/lib/api/shapes";
import { exportWhole } from "@/lib/export/export";
import type { ExportFormat } from "@/lib/export/formats";
import { SecretFinder } from "@/lib/redact/find";
import { prepareOne } from "@/lib/redact/share";
import { envelopeOf, envelopeParts } from "@/lib/snapshot/envelope";
import { snapshotOf } from "@/lib/snapshot/sources";
import { stringify } from "@/lib/util/json";
import { clip } from "@/lib/util/units";
import type { ServerSettings } from "../settings";
import { derive, noticesOf, packSnapshot, unpack, unpackSnapshot, type Stored } from "../store/encoding";
import { infoOf } from "../store/snapshots";
import { partsOf, readPart, textPart, type Upload } from "./upload";

const utf8 = (text: string): Uint8Array<ArrayBuffer> => new TextEncoder().encode(text);

/** Work that grows with the size of a dump. It runs in worker threads, and never waits for the store. */
export function createJobs({ maxUploadBytes }: ServerSettings) {
  const read = async (upload: Upload) => readPart(await partsOf(upload), "file", maxUploadBytes);
  return {
    analyze: async ({ upload }: { upload: Upload }) => utf8(stringify(analysisJson(await read(upload)))),

    async compare({ upload }: { upload: Upload }) {
      const parts = await partsOf(upload);
      return utf8(
        stringify(
          comparisonJson(
            await readPart(parts, "before", maxUploadBytes),
            await readPart(parts, "after", maxUploadBytes),
          ),
        ),
      );
    },

    async export({ upload, format, secrets }: { upload: Upload; format: ExportFormat; secrets: boolean }) {
      const parts = await partsOf(upload);
      const before = parts.has("before") ? await readPart(parts, "before", maxUploadBytes) : undefined;
      const snapshot = await readPart(parts, parts.has("after") ? "after" : "file", maxUploadBytes);
      return utf8(await exportWhole(snapshot, format, { secrets, before }));
    },

    async share({ upload, query, collectionId }: { upload: Upload; query: ShareQuery; collectionId?: string }) {
      const parts = await partsOf(upload);
      const dump = await readPart(parts, "file", maxUploadBytes);
      const described = { title: query.title ?? textPart(parts, "title"), note: query.note ?? textPart(parts, "note") };
      const redacted = query.redact
        ? await prepareOne(
            { ...envelopeOf(dump), ...described },
            { logs: query.logs, removeCopies: query.removeCopies },
          )
        : undefined;
      const { title = "", note = "" } = redacted ?? described;
      return packSnapshot(redacted ? snapshotOf(redacted) : dump, {
        title: clip(title, 200),
        note: clip(note, 2000),
        collectionId,
        isRedacted: query.redact || query.redacted,
      });
    },

    snapshot: (stored: Stored) => utf8(stringify({ ...infoOf(stored.row), ...analysisJson(unpackSnapshot(stored)) })),

    source({ row, sources, files }: Stored) {
      const parts = envelopeParts(sources.map(unpack), { files, notices: noticesOf(row) }, row.envelope_version);
      return new Uint8Array(Buffer.concat(parts.map((part) => (typeof part === "string" ? Buffer.from(part) : part))));
    },

    async derive(stored: Stored) {
      const dump = unpackSnapshot(stored);
      const holdsSecrets =
        stored.row.may_hold_secrets === 1 && (await SecretFinder.load()).find(dump.sources).reasons.size > 0;
      return derive(dump, stored.row, holdsSecrets);
    },
  };
}

export type Jobs = ReturnType<typeof createJobs>;
