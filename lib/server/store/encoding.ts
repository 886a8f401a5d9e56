import { gunzipSync, gzipSync } from "node:zlib";
import { gistOf, searchTextOf } from "@/lib/analysis/gist";
import { summariesOf, SUMMARY_VERSION } from "@/lib/analysis/summary";
import { sightingOf } from "@/lib/history/observe";
import type { Dump } from "@/lib/model/container";
import { stringify } from "@/lib/model/json";
import { visible } from "@/lib/model/visible";
import { workloadKey } from "@/lib/model/workload";
import type { SnapshotRow } from "./tables";

export const pack = (value: unknown): Buffer => gzipSync(stringify(value), { level: 3 });
export const unpack = (body: Uint8Array): Buffer<ArrayBuffer> => gunzipSync(new Uint8Array(body));

/** gzip ends with it. */
export const unpackedSize = (body: Uint8Array): number => Buffer.from(body.subarray(-4)).readUInt32LE();

export const workloadColumn = (workload: string): string => visible(workload).slice(0, 500);

/** What is worked out from a snapshot's sources and stored beside them. */
export interface Derived {
  columns: Pick<SnapshotRow, "summary_version" | "gist" | "search_text">;
  summaries: Buffer;
  sightings: { workload: string; sighting: string }[];
}

export function derive(
  dump: Dump,
  { title, note, collection_id }: Pick<SnapshotRow, "title" | "note" | "collection_id">,
): Derived {
  const summaries = summariesOf(dump);
  const searchText = collection_id
    ? visible(`${title ?? ""} ${note ?? ""} ${searchTextOf(summaries)}`.toLowerCase())
    : "";
  const sightings = (collection_id ? summaries : []).flatMap((summary, i) => {
    const container = dump.containers[i];
    return container
      ? { workload: workloadColumn(workloadKey(container)), sighting: stringify(sightingOf(container, summary)) }
      : [];
  });
  return {
    columns: { summary_version: SUMMARY_VERSION, gist: stringify(gistOf(summaries)), search_text: searchText },
    summaries: pack(summaries),
    sightings,
  };
}
