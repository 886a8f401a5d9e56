import { expiryTime } from "@/lib/api/expiry";
import type { ShareQuery } from "@/lib/api/schemas";
import { analysisJson, comparisonJson } from "@/lib/api/shapes";
import { exportContainers } from "@/lib/export/export";
import type { ExportFormat } from "@/lib/export/formats";

import { envelopeParts } from "@/lib/formats/envelope";
import { dumpOf } from "@/lib/formats/registry";
import { stringify } from "@/lib/model/json";
import { parseInstant } from "@/lib/model/time";
import { clip } from "@/lib/model/units";
import { prepareShare } from "@/lib/redact/share";
import type { ServerSettings } from "../settings";
import { infoOf, isoTime, noticesOf } from "../store/snapshots";
import type { Store } from "../store/store";
import { partsOf, readPart, textPart, type Upload } from "./upload";

type Owned = { id: string; token: string | null };

const utf8 = (text: string): Uint8Array<ArrayBuffer> => new TextEncoder().encode(text);

/** Work that grows with the size of a dump, and every write, which may have to wait for SQLite's lock.
 *  It runs in worker threads, so that permalinks stay quick meanwhile. */
export function createJobs({ maxUploadBytes }: ServerSettings, { snapshots, collections }: Store) {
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
      const parts = await partsOf(upload);
      let dump = await readPart(parts, "file", maxUploadBytes);
      let [title, note] = [query.title ?? textPart(parts, "title"), query.note ?? textPart(parts, "note")];
      if (query.redact) {
        const {
          envelopes: [envelope = dump],
          text,
        } = await prepareShare([dump], { logs: query.logs });
        [dump, title, note] = [dumpOf(envelope.sources, envelope.notices), text(title), text(note)];
      }
      const capturedAt = query.capturedAt ? Date.parse(parseInstant(query.capturedAt) ?? "") : undefined;
      const described = { title: clip(title, 200), note: clip(note, 2000), capturedAt, collectionId };
      const created = await snapshots.create({ dump, expiresAt: expiryTime(query.expires, Date.now()), ...described });
      return { ...created, expiresAt: isoTime(created.expiresAt) };
    },

    async snapshot({ id }: { id: string }) {
      const row = await snapshots.find(id);
      return utf8(stringify({ ...infoOf(row), ...analysisJson(await snapshots.dump(row)) }));
    },

    async source({ id }: { id: string }) {
      const row = await snapshots.find(id);
      const parts = envelopeParts(await snapshots.sources(row), noticesOf(row), row.envelope_version);
      return new Uint8Array(Buffer.concat(parts.map((part) => (typeof part === "string" ? Buffer.from(part) : part))));
    },

    setSnapshotExpiry: ({ id, token, expiresAt }: Owned & { expiresAt: number | null }) =>
      snapshots.setExpiry(id, token, expiresAt),
    deleteSnapshot: ({ id, token }: Owned) => snapshots.delete(id, token),
    createCollection: ({ name, expiresAt }: { name: string; expiresAt: number | null }) =>
      collections.create(name, expiresAt),
    setCollectionExpiry: ({ id, token, expiresAt }: Owned & { expiresAt: number | null }) =>
      collections.setExpiry(id, token, expiresAt),
    deleteCollection: ({ id, token }: Owned) => collections.delete(id, token),
    refresh: ({ id }: { id: string }) => snapshots.refresh(id),
    eraseExpired: () => snapshots.eraseExpired(),
  };
}

export type Jobs = ReturnType<typeof createJobs>;
