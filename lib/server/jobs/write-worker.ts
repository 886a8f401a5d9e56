import { workerData } from "piscina";
import type { ServerSettings } from "../settings";
import { openStore } from "../store/store";
import { replyOf, type Reply } from "./reply";

const { database, snapshots, collections } = openStore(workerData as ServerSettings);

const writes = {
  createSnapshot: snapshots.create.bind(snapshots),
  setSnapshotExpiry: snapshots.setExpiry.bind(snapshots),
  deleteSnapshot: snapshots.delete.bind(snapshots),
  replaceDerived: snapshots.replaceDerived.bind(snapshots),
  eraseExpired: snapshots.eraseExpired.bind(snapshots),
  createCollection: collections.create.bind(collections),
  setCollectionExpiry: collections.setExpiry.bind(collections),
  deleteCollection: collections.delete.bind(collections),
  checkWritable: database.checkWritable.bind(database),
  close: database.close.bind(database),
};
export type Writes = typeof writes;

export default function run({ name, args }: { name: keyof Writes; args: unknown[] }): Promise<Reply> {
  return replyOf(() => (writes[name] as (...args: unknown[]) => Promise<unknown>)(...args));
}
