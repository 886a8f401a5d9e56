import { existsSync } from "node:fs";
import { inventoryOf } from "@/lib/server/store/inventory";
import { openStore, type Store } from "@/lib/server/store/store";
import { formatUtc } from "@/lib/util/time";
import { formatRoughBytes } from "@/lib/util/units";
import { visible } from "@/lib/util/visible";
import { aligned } from "./layout";
import { settingsWith } from "./serve";
import { print, printJson, UsageError } from "./terminal";

async function withStore<Result>(work: (store: Store) => Promise<Result>): Promise<Result> {
  const settings = settingsWith({});
  if (!settings.databaseUrl && !existsSync(settings.dataDir))
    throw new UsageError(
      `There is no store in ${settings.dataDir}. Run this with the server's INSPECTDECK_DATA_DIR or DATABASE_URL.`,
    );
  const store = openStore(settings);
  try {
    await store.database
      .prepare()
      .catch((error: Error) => Promise.reject(new UsageError(`The store cannot be used: ${error.message}`)));
    return await work(store);
  } finally {
    await store.database.close();
  }
}

export async function list({ json }: { json?: boolean }): Promise<void> {
  const links = await withStore(inventoryOf);
  if (json) return printJson(links);
  const rows = links.map(({ id, kind, title, createdAt, expiresAt, bytes }) => [
    id,
    kind,
    formatRoughBytes(bytes),
    formatUtc(createdAt),
    expiresAt ? formatUtc(expiresAt) : "never",
    visible(title ?? ""),
  ]);
  print(
    aligned([["ID", "KIND", "SIZE", "MADE", "EXPIRES", "TITLE"], ...rows]).map((cells) => cells.join("  ").trimEnd()),
  );
}

export async function erase(link: string): Promise<void> {
  const id = /(?:^|\/[sc]\/|[?&]a=)([a-z\d]{26})(?![a-z\d])/.exec(link.trim())?.[1];
  if (!id) throw new UsageError("Give a link, or its id.");
  await withStore(async ({ snapshots, collections }) => {
    const isCollection = await collections.find(id).then(
      () => true,
      () => false,
    );
    await (isCollection ? collections.erase(id) : snapshots.erase(await snapshots.find(id)));
  });
  print([`Deleted ${id}.`]);
}
