import { titleOfContainers } from "@/lib/analysis/title";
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

/** With the keys that their containers will have. One whose container stays behind stays too. */
export function pinsThatGo(pins: Pin[], parts: Pick<SharePart, "sources" | "isWhole">[]): Pin[] {
  const [left, right = left] = parts;
  return pins.flatMap((pin) => {
    const moved = Object.entries({ c: left, ac: left, bc: right }).flatMap(([name, part]) => {
      const key = pin.view[name as keyof Pin["view"]];
      return key === undefined ? [] : [[name, sharedKey(key, part)]];
    });
    const view = { ...pin.view, ...(Object.fromEntries(moved) as Pin["view"]) };
    return moved.some(([, key]) => key === null) ? [] : { ...pin, view, with: pin.with && "shared" };
  });
}
