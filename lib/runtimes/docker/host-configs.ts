import { ANYWHERE } from "@/lib/parse/cuts";
import type { FoundDocument } from "@/lib/parse/found";
import { groupBy } from "@/lib/util/group";
import { wrapped } from "../common/fragments";
import type { Candidate, Companion, ParsedInput } from "../runtime";
import { isHostConfig } from "./detect";
import { dockerDisk } from "./disk";

function isUnpaired({ source: { documents } }: Candidate): boolean {
  return documents.length === 1 && dockerDisk.matches(documents[0] ?? {});
}

function pair({ source }: Candidate, { document, cutAt }: FoundDocument): void {
  source.documents.splice(1, 0, document);
  if (cutAt !== undefined) source.cutAt = source.cutAt === undefined ? `/1${cutAt}` : `/0${ANYWHERE}`;
}

/** hostconfig.json holds no id. It goes with the config before it in its file, the one in its folder, or the only one there is. */
export function joinHostConfigs(input: ParsedInput, all: Companion[]): void {
  if (all.length === 0) return;
  for (const { origin } of all) input.account(origin);
  const files = all.filter((file) => {
    const config = file.follows?.source.documents[0];
    if (!file.follows || !config || !dockerDisk.matches(config) || file.follows.source.documents.some(isHostConfig))
      return true;
    pair(file.follows, file);
    return false;
  });
  const unpaired = input.candidates.filter(isUnpaired);
  const configs = groupBy(unpaired, ({ origin }) => origin.folder);
  for (const [folder, hosts] of groupBy(files, ({ origin }) => origin.folder)) {
    const isOnlyPair = unpaired.length === 1 && files.length === 1 && !hosts[0].origin.bundled;
    const [config, ...rivals] = isOnlyPair ? unpaired : (configs.get(folder) ?? []);
    if (!config) for (const host of hosts) input.add(wrapped(host, { HostConfig: host.document }), host.origin, true);
    else if (rivals.length === 0 && hosts.length === 1) pair(config, hosts[0]);
    else
      input.note(
        "unpaired",
        "hostconfig.json holds no id, so it could not be matched to its config.v2.json. Drop the containers' folders instead.",
      );
  }
}
