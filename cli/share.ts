import { gzipSync } from "node:zlib";
import { uploadRedacted, type UploadOptions } from "@/lib/api/client";
import { parseCollectionLink } from "@/lib/api/links";
import { prepareOne, type ShareOptions } from "@/lib/redact/share";
import { envelopeOf, writeEnvelope } from "@/lib/snapshot/envelope";
import { plural } from "@/lib/util/units";
import { visible } from "@/lib/util/visible";
import { readInput } from "./input";
import { warnOfCopies } from "./secrets";
import { serverAddress } from "./server-address";
import { complain, print, printJson, UsageError } from "./terminal";

interface Options extends ShareOptions, Partial<Pick<UploadOptions, "expires" | "title" | "note" | "capturedAt">> {
  server?: string;
  token?: string;
  collection?: string;
  addToken?: string;
  json?: boolean;
}

export async function run(files: string[], options: Options): Promise<void> {
  const link = options.collection ? parseCollectionLink(options.collection) : undefined;
  const addToken = link?.addToken ?? options.addToken;
  if (link === null)
    throw new UsageError("--collection takes the collection's add link, which ends in /c/ID#add=TOKEN.");
  if (link && !addToken)
    throw new UsageError("That link can only read the collection. Use its add link, or give --add-token.");
  const server = serverAddress(link?.server ?? options.server);

  const redacted = await prepareOne(
    { ...envelopeOf(await readInput(files)), title: options.title, note: options.note },
    options,
  );
  if (!options.removeCopies) warnOfCopies(redacted.removals);
  const created = await uploadRedacted(server, new Blob([gzipSync(writeEnvelope(redacted))]), {
    expires: options.expires ?? (link ? "never" : "30d"),
    title: redacted.title,
    note: redacted.note,
    capturedAt: options.capturedAt,
    uploadToken: options.token,
    collection: link && addToken ? { id: link.id, addToken } : undefined,
  });
  if (options.json) return printJson(created);
  print([visible(created.url)]);
  // Not into a log, where the token would outlive its use. A script gets it with --json.
  if (process.stderr.isTTY)
    complain(`${plural(redacted.removals.length, "secret")} removed. Its delete token is ${created.deleteToken}`);
}
