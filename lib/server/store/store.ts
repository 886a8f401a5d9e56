import { Collections } from "./collections";
import { Database, type StoreSettings } from "./database";
import { Snapshots } from "./snapshots";

export interface Store {
  database: Database;
  snapshots: Snapshots;
  collections: Collections;
}

/** Connects when it is first used. */
export function openStore(settings: StoreSettings, now?: () => number): Store {
  const database = new Database(settings);
  const snapshots = new Snapshots(database, now);
  return { database, snapshots, collections: new Collections(database, snapshots, now) };
}
