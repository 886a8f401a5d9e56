import { needsAttention, rankOf, type Tone } from "@/lib/signals/verdicts";

/** How something is now, given all that the snapshot shows. It quotes nothing but names. */
export interface Health {
  tone: Tone;
  label: string;
  /** The subject of the cause that affects it, if that is something else. */
  because?: string;
  isCulprit?: true;
  /** The cause, or its part in it, is an inference. */
  isLikely?: boolean;
  /** That cause's place in the ranking. */
  cause?: number;
  /** How many calls lie between it and that cause. */
  depth?: number;
  /** It failed, and that is over: it was stopped, replaced or left behind. */
  isPast?: true;
}

export const byUrgency = (a: Health, b: Health): number => urgencyOf(a) - urgencyOf(b);

/** Lower for what needs attention sooner: each cause's subject, then what it affects, and after those the rest. */
export function urgencyOf({ tone, isCulprit, depth = 0, cause = 1_000_000 }: Health): number {
  return cause * 1000 + (isCulprit ? 0 : 1 + depth * 4 + rankOf(tone));
}

export const isTroubled = ({ tone }: Health): boolean => needsAttention(tone);
