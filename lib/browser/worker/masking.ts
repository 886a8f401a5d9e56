import type { Container } from "@/lib/model/container";
import { randomId } from "@/lib/model/random";
import { mask } from "@/lib/redact/mask";
import { isLocal } from "../library";
import { dumpFor } from "./snapshots";

/** Up to here a container is masked together with the rest of its dump, which may hold what gives a secret away. */
const MASK_TOGETHER_UP_TO = 200;
const SCOPE = randomId(6);

export const maskAll = (containers: Container[]): Promise<Container[]> => mask(containers, SCOPE);

/** The chosen containers with their secrets masked, unless the person asked to see them. */
export async function shown(containers: Container[], ids: string[], reveal: boolean): Promise<Container[]> {
  if (reveal) return containers;
  const dumps = await Promise.all(ids.filter(isLocal).map(dumpFor));
  const context = dumps.flatMap((dump) => (dump.containers.length <= MASK_TOGETHER_UP_TO ? dump.containers : []));
  return (await maskAll([...containers, ...context])).slice(0, containers.length);
}
