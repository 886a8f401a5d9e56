import { MASK_SCOPE } from "@/lib/model/placeholder";
import type { Snapshot } from "@/lib/model/snapshot";
import { maskOver, NO_MASK, type Mask } from "@/lib/redact/mask";
import { unique } from "@/lib/util/group";
import { randomId } from "@/lib/util/random";
import { gistFor, mayHoldSecrets, snapshotFor } from "./snapshots";

const MAX_REMEMBERED = 4;
const SCOPE = MASK_SCOPE + randomId(6);

let remembered: { dumps: Snapshot[]; mask: Promise<Mask> }[] = [];

/**
 * The one mask of these snapshots, through which every view and export gets its containers. It knows the secrets of
 * the whole snapshots, because one container may name a password that another holds bare.
 */
export async function maskFor(ids: string[], reveal = false): Promise<Mask> {
  if (reveal || !(await Promise.all(unique(ids).map(mayHoldSecrets))).includes(true)) return NO_MASK;
  const dumps = await Promise.all(unique(ids).map(snapshotFor));
  const entry = remembered.find(
    (known) => known.dumps.length === dumps.length && dumps.every((dump) => known.dumps.includes(dump)),
  ) ?? {
    dumps,
    mask: maskOver(
      dumps.flatMap(({ sources }) => sources),
      SCOPE,
    ),
  };
  remembered = [entry, ...remembered.filter((known) => known !== entry)].slice(0, MAX_REMEMBERED);
  entry.mask.catch(() => (remembered = remembered.filter((known) => known !== entry)));
  return entry.mask;
}

export async function masked(id: string, reveal = false): Promise<Snapshot> {
  return (await maskFor([id], reveal)).snapshot(await snapshotFor(id));
}

/** The masked snapshot, if it has causes. Masking a whole snapshot is slow, so a calm one is spared it. */
export async function troubledSnapshot(id: string, reveal = false): Promise<Snapshot | undefined> {
  return (await gistFor(id)).cause ? masked(id, reveal) : undefined;
}
