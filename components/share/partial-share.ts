import { titleOfContainers } from "@/lib/views/title";
import type { SharePart } from "@/lib/browser/worker/sharing";
import { positionIn } from "@/lib/model/keys";
import type { Pin } from "@/lib/model/pin";
import { sharedKey, type Side } from "./view-link";

/** A title that was made from all of a snapshot's containers may name one that stays behind. */
export function titleOfPart({ title, summaries, gist }: Side["overview"], sources: number[]): string {
  const isGoing = new Set(sources);
  const going = summaries.filter(({ key }) => isGoing.has(positionIn(key)));
  if (going.length === summaries.length || (title !== gist.title && !title.startsWith(`${gist.title} `))) return title;
  return titleOfContainers(going) + title.slice(gist.title.length);
}

/** With the keys that their containers will have. Where some stay behind, a note goes only if its own is known to go. */
export function pinsThatGo(pins: Pin[], parts: Pick<SharePart, "sources" | "isWhole">[]): Pin[] {
  const [left, right = left] = parts;
  const isWhole = parts.every((part) => part.isWhole);
  return pins.flatMap((pin) => {
    const keys = { ...pin.view, about: pin.about };
    const moved = Object.entries({ c: left, ac: left, bc: right, about: left }).flatMap(([name, part]) => {
      const key = keys[name as keyof typeof keys];
      return key === undefined ? [] : [[name, sharedKey(key, part)]];
    });
    const { about, ...view } = { ...keys, ...(Object.fromEntries(moved) as typeof keys) };
    const goes = isWhole || (moved.length > 0 && moved.every(([, key]) => key !== null));
    return goes ? { ...pin, view, about, with: pin.with && "shared" } : [];
  });
}
