import { analysisJson, comparisonJson } from "@/lib/api/shapes";
import { exportWhole } from "@/lib/export/export";
import type { ExportFormat } from "@/lib/export/formats";
import { SecretFinder } from "@/lib/redact/find";
import { envelopeParts } from "@/lib/snapshot/envelope";
import { stringify } from "@/lib/util/json";
import type { ServerSettings } from "../settings";
import { derive, noticesOf, unpack, unpackSnapshot, type Stored } from "../store/encoding";
import { infoOf } from "../store/snapshots";
import { packUpload, type ShareJob } from "./share-job";
import { partsOf, readPart, type Upload } from "./upload";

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

    ping: () => true,

    share: (job: ShareJob) => packUpload(job, maxUploadBytes),

    snapshot: (stored: Stored) => utf8(stringify({ ...infoOf(stored.row), ...analysisJson(unpackSnapshot(stored)) })),

    source({ row, sources, files }: Stored) {
      if (row.is_encrypted === 1) return new Uint8Array(Buffer.concat(sources.map(unpack)));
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
