import type { Report } from "@/lib/browser/worker/reports";
import type { ResolvedSettings } from "@/lib/views/container/resolved-settings";

export interface TabProps {
  report: Report;
  /** It needs the whole snapshot, so a tab is shown without it first. */
  resolved?: ResolvedSettings;
}
