import clsx from "clsx";
import { CircleAlert, CircleCheck, CircleMinus, CircleX, Info, OctagonAlert, TriangleAlert } from "lucide-react";
import type { ReactElement } from "react";
import type { Severity } from "@/lib/analysis/container/rules/rule";
import { toneOf, type VerdictCode } from "@/lib/analysis/container/verdict/codes";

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

export function VerdictIcon({ code, className }: { code: VerdictCode; className?: string }): ReactElement {
  const { Icon, icon } = TONES[toneOf(code)];
  return <Icon className={clsx(icon, className)} aria-hidden />;
}

export function VerdictLabel({ verdict, headline }: { verdict: VerdictCode; headline: string }): ReactElement {
  return (
    <span className={clsx("inline-flex items-start gap-1.5 align-top", TONES[toneOf(verdict)].text)}>
      <VerdictIcon code={verdict} className="mt-0.5" />
      {headline}
    </span>
  );
}

export function SeverityIcon({ severity, className }: { severity: Severity; className?: string }): ReactElement {
  const { Icon, colour } = SEVERITIES[severity];
  return <Icon className={clsx(colour, className)} aria-hidden />;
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
