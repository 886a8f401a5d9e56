// Times are milliseconds and flags are 0 or 1: libsql can bind neither dates nor booleans.
// Text that comes from a dump is stored as JSON or in a blob, since neither database keeps a NUL in text.

export interface SnapshotRow {
  id: string;
  delete_token_hash: string;
  collection_id: string | null;
  title: string | null;
  note: string | null;
  captured_at: number;
  captured_at_given: number;
  created_at: number;
  /** The earlier of `chosen_expiry` and its collection's expiry. */
  expires_at: number | null;
  /** What its maker asked for. In a collection, null means as long as the collection. */
  chosen_expiry: number | null;
  envelope_version: number;
  summary_version: number;
  stored_bytes: number;
  /** If so, a container can be masked only with the rest of the snapshot at hand. */
  may_hold_secrets: number;
  /** JSON. */
  notices: string;
  /** JSON. */
  gist: string;
  search_text: string;
  /** JSON. */
  pins: string | null;
  /** Its one source is ciphertext, and nothing is derived from that. */
  is_encrypted: number;
  /** The other side of a comparison. The two are made, extended and deleted together. */
  partner_id: string | null;
  is_right_side: number;
}

export interface Tables {
  migrations: { version: number };
  snapshots: SnapshotRow;
  /** One gzipped JSON source a row, so that one container of thousands loads alone. */
  sources: { snapshot_id: string; position: number; body: Uint8Array };
  /** A snapshot's summaries as gzipped JSON. A cache of the sources. */
  summaries: { snapshot_id: string; body: Uint8Array };
  /** What became of each file of the upload, as gzipped JSON. */
  file_lists: { snapshot_id: string; body: Uint8Array };
  collections: {
    id: string;
    name: string;
    add_token_hash: string;
    delete_token_hash: string;
    created_at: number;
    expires_at: number | null;
  };
  /** A row for each container of a snapshot that is in a collection. A cache of the sources. */
  sightings: { snapshot_id: string; collection_id: string; workload: string; sighting: string };
  write_probe: { body: Uint8Array };
}
