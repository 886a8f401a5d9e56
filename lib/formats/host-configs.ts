import { ANYWHERE } from "@/lib/intake/cuts";
import type { FoundDocument } from "@/lib/intake/found";
import { groupBy } from "@/lib/model/group";
import type { Candidate, Origin } from "./assembly";
import type { Notices } from "./notices";

export type HostConfigFile = FoundDocument & { origin: Origin };

export function isUnpaired({ kind, source }: Candidate): boolean {
  return kind === "on-disk" && source.documents.length === 1;
}

export function pair({ source }: Candidate, { document, cutAt }: FoundDocument): void {
  source.documents.push(document);
  if (cutAt !== undefined) source.cutAt = source.cutAt === undefined ? `/1${cutAt}` : `/0${ANYWHERE}`;
}

/**
 * hostconfig.json holds no id. It goes with the one config in its folder, or the only one there is. Gives back those
 * that have no config at all.
 */
export function pairHostConfigs(candidates: Candidate[], files: HostConfigFile[], notices: Notices): HostConfigFile[] {
  const unpaired = candidates.filter(isUnpaired);
  const configs = groupBy(unpaired, ({ origin }) => origin.folder);
  return [...groupBy(files, ({ origin }) => origin.folder)].flatMap(([folder, hosts]) => {
    const isOnlyPair = unpaired.length === 1 && files.length === 1 && !hosts[0].origin.bundled;
    const [config, ...rivals] = isOnlyPair ? unpaired : (configs.get(folder) ?? []);
    if (!config) return hosts;
    if (rivals.length === 0 && hosts.length === 1) pair(config, hosts[0]);
    else {
      notices.add(
        "unpaired",
        "hostconfig.json holds no id, so it could not be matched to its config.v2.json. Drop the containers' folders instead.",
      );
    }
    return [];
  });
}
