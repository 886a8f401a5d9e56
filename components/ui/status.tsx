import type { Health } from "@/lib/diagnosis/health";
import type { Severity } from "@/lib/rules/risks/risk";
import { toneOf, type Tone, type VerdictCode } from "@/lib/signals/verdicts";
import clsx from "clsx";
import { CircleAlert, CircleCheck, CircleMinus, CircleX, Info, OctagonAlert, TriangleAlert } from "lucide-react";
import type { ReactElement } from "react";
import { Inline } from "./text";

// Each has a shape of its own, so that colour is never the only signal.
const TONES = {
  bad: { Icon: CircleX, icon: "text-bad", text: "font-medium text-bad" },
  warn: { Icon: CircleAlert, icon: "text-warn", text: "font-medium text-warn" },
  ok: { Icon: CircleCheck, icon: "text-muted", text: "" },
  neutral: { Icon: CircleMinus, icon: "text-muted", text: "" },
};

const SEVERITIES = {
  critical: { Icon: OctagonAlert, colour: "text-bad" },
  warning: { Icon: TriangleAlert, colour: "text-warn" },
  info: { Icon: Info, colour: "text-muted" },
};

export function ToneIcon({ tone, className }: { tone: Tone; className?: string }): ReactElement {
  const { Icon, icon } = TONES[tone];
  return <Icon className={clsx(icon, className)} aria-hidden />;
}

export function VerdictLabel({
  verdict,
  headline,
  ready,
}: {
  verdict: VerdictCode;
  headline: string;
  ready?: boolean | null;
}): ReactElement {
  return <HealthLabel tone={toneOf(verdict, ready)} label={headline} />;
}

/** Only the culprit is in red type. What it affects keeps the icon, and names the culprit. */
export function HealthLabel({ tone, label, because, isCulprit, isLikely, isPast }: Health): ReactElement {
  return (
    <span className="inline-flex items-start gap-1.5 align-top">
      <ToneIcon tone={tone} className="mt-0.5" />
      <span className="min-w-0 wrap-anywhere">
        <span className={clsx(!because && TONES[tone].text)}>{label}</span>{" "}
        {isCulprit && <CauseTag isLikely={isLikely} />}
        {because && (
          <span className="text-muted">
            {isLikely && "likely "}because of <Inline text={because} />
          </span>
        )}
        {isPast && (
          <span className="tag" title="It was stopped or replaced, or ended over a day before">
            past
          </span>
        )}
      </span>
    </span>
  );
}

export function CauseTag({ isLikely }: { isLikely?: boolean }): ReactElement {
  return (
    <span className={clsx("tag font-medium text-panel", isLikely ? "bg-warn" : "bg-bad")}>
      {isLikely && "likely "}cause
    </span>
  );
}

export function SeverityLabel({ severity, count }: { severity: Severity; count?: number }): ReactElement {
  const { Icon, colour } = SEVERITIES[severity];
  return (
    <span className={clsx("inline-flex items-center gap-1 align-top text-xs/5 font-medium whitespace-nowrap", colour)}>
      <Icon className="size-3.5!" aria-hidden />
      {count} {severity}
      {severity === "warning" && count !== undefined && count > 1 && "s"}
    </span>
  );
}
