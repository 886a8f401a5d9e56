import { isBroken, toneOf, type Tone } from "./container/verdict/codes";
import type { Summary } from "./summary";

const TONE_ORDER: Tone[] = ["bad", "warn", "ok", "neutral"];

/** Lower for a container that needs attention sooner. */
export function urgencyOf({ verdict, critical, warning }: Pick<Summary, "verdict" | "critical" | "warning">): number {
  const tone = toneOf(verdict);
  const findings = critical > 0 ? 0 : warning > 0 ? 1 : 2;
  return tone === "bad" || tone === "warn"
    ? TONE_ORDER.indexOf(tone) * 3 + findings
    : 6 + findings * 2 + (tone === "ok" ? 0 : 1);
}

/** What a list shows of a snapshot: how many containers it has, and the one that is worst off. */
export interface Gist extends Pick<Summary, "image" | "verdict" | "headline"> {
  count: number;
  broken: number;
  /** A name for the snapshot as a whole. */
  title: string;
  name: string;
  /** The first cause, in words that quote nothing but a name. */
  cause?: string;
}

const NO_CONTAINERS = {
  title: "No Pods",
  image: null,
  verdict: "never-started",
  headline: "No Pod was made",
  critical: 0,
  warning: 0,
} as const;

export function gistOf(summaries: Summary[]): Gist {
  const { title, image, verdict, headline } = summaries.reduce<Pick<Summary, keyof typeof NO_CONTAINERS>>(
    (worst, summary) => (urgencyOf(summary) < urgencyOf(worst) ? summary : worst),
    summaries[0] ?? NO_CONTAINERS,
  );
  return {
    count: summaries.length,
    broken: summaries.filter((summary) => isBroken(summary.verdict)).length,
    title: defaultTitle(summaries),
    name: title,
    image,
    verdict,
    headline,
  };
}

/** A name for a snapshot that was given none. */
export function defaultTitle(summaries: Summary[]): string {
  const [first] = summaries;
  if (!first || summaries.length === 1) return first?.title ?? NO_CONTAINERS.title;
  const isShared = (part: "pod" | "group"): boolean =>
    summaries.every(({ workload }) => workload?.[part] && workload[part] === first.workload?.[part]);
  if (isShared("pod")) return first.workload?.pod ?? "";
  return isShared("group") ? (first.workload?.group ?? "") : `${first.title} and ${summaries.length - 1} more`;
}

/** The words that a search of snapshots looks through. */
export function searchTextOf(summaries: Summary[]): string {
  const words = new Set(
    summaries.flatMap(({ title, image, workload, headline }) => [
      title,
      image,
      workload?.group,
      workload?.pod,
      headline,
    ]),
  );
  return [...words].filter(Boolean).join(" ").toLowerCase().slice(0, 20_000);
}
