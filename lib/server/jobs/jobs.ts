import { expiryTime } from "@/lib/api/expiry";
import type { ShareQuery } from "@/lib/api/schemas";
import { analysisJson, comparisonJson } from "@/lib/api/shapes";
import { exportContainers } from "@/lib/export/export";
import type { ExportFormat } from "@/lib/export/formats";
import { withoutLogs } from "@/lib/formats/attachments";
import { envelopeParts } from "@/lib/formats/envelope";
import { dumpOf } from "@/lib/formats/registry";
import { stringify } from "@/lib/model/json";
import { parseInstant } from "@/lib/model/time";
import { redactDump } from "@/lib/redact/mask";
import type { ServerSettings } from "../settings";
import { infoOf, isoTime, noticesOf } from "../store/snapshots";
import type { Store } from "../store/store";
import { partsOf, readPart, type Upload } from "./upload";

const utf8 = (text: string): Uint8Array<ArrayBuffer> => new TextEncoder().encode(text);

/** Work that grows with the size of a dump. It runs in worker threads, so that permalinks stay quick meanwhile. */
export function createJobs({ maxUploadBytes }: ServerSettings, { snapshots }: Store) {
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
      const before = parts.has("before") ? (await readPart(parts, "before", maxUploadBytes)).containers : [];
      const { containers } = await readPart(parts, parts.has("after") ? "after" : "file", maxUploadBytes);
      return utf8(await exportContainers(containers, format, { secrets, before }));
    },

    async share({ upload, query, collectionId }: { upload: Upload; query: ShareQuery; collectionId?: string }) {
      let dump = await read(upload);
      let { title, note } = query;
      if (query.redact) {
        const dropsLogs = !query.logs && dump.containers.some(({ log }) => log);
        const redacted = await redactDump(dropsLogs ? dumpOf(dump.sources.map(withoutLogs), dump.notices) : dump);
        [dump, title, note] = [redacted, title && redacted.text(title), note && redacted.text(note)];
      }
      const expiresAt = expiryTime(query.expires, Date.now());
      const capturedAt = query.capturedAt ? Date.parse(parseInstant(query.capturedAt) ?? "") : undefined;
      return {
        ...(await snapshots.create({ dump, expiresAt, title, note, capturedAt, collectionId })),
        expiresAt: isoTime(expiresAt),
      };
    },

    async snapshot({ id }: { id: string }) {
      const row = await snapshots.find(id);
      return utf8(stringify({ ...infoOf(row), ...analysisJson(await snapshots.dump(row)) }));
    },

    async source({ id }: { id: string }) {
      const row = await snapshots.find(id);
      const parts = envelopeParts(await snapshots.sources(row), noticesOf(row));
      return new Uint8Array(Buffer.concat(parts.map((part) => (typeof part === "string" ? Buffer.from(part) : part))));
    },

    refresh: ({ id }: { id: string }) => snapshots.refresh(id),
    eraseExpired: () => snapshots.eraseExpired(),
  };
}

export type Jobs = ReturnType<typeof createJobs>;
