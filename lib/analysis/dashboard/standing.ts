import { rankOf, type Tone } from "../container/verdict/codes";

/** How something is now, given all that the snapshot shows. It quotes nothing but names. */
export interface Standing {
  tone: Tone;
  label: string;
  /** The subject of the cause that it suffers from, if that is something else. */
  because?: string;
  isCulprit?: true;
  /** That cause's place in the ranking. */
  cause?: number;
  /** It failed, and that is over: it was stopped, replaced or left behind. */
  isPast?: true;
}

export const byUrgency = (a: Standing, b: Standing): number => urgencyOf(a) - urgencyOf(b);

/** Lower for what needs attention sooner: each cause's subject, then its victims, and after those the rest. */
export function urgencyOf({ tone, isCulprit, cause = 1_000_000 }: Standing): number {
  return cause * 5 + (isCulprit ? 0 : 1 + rankOf(tone));
}

export const isTroubled = ({ tone }: Standing): boolean => tone === "bad" || tone === "warn";
