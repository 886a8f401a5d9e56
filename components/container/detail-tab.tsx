import type { ReactElement } from "react";
import { ArgsTab } from "@/components/args/args-tab";
import { MountsTab } from "@/components/mounts/mounts-tab";
import { EnvPanel } from "@/components/services/env-panel";
import { ServicesTab } from "@/components/services/services-tab";
import { SourceTab } from "@/components/source/source-tab";
import type { Report } from "@/lib/browser/worker/reports";
import { LabelsTab } from "./labels-tab";
import { NetworkTab } from "./network-tab";
import { RuntimeTab } from "./runtime-tab";

const TABS: Record<string, (props: { report: Report }) => ReactElement> = {
  args: ArgsTab,
  services: ServicesTab,
  env: EnvPanel,
  mounts: MountsTab,
  network: NetworkTab,
  runtime: RuntimeTab,
  labels: LabelsTab,
  source: SourceTab,
};

/** Every tab but the overview. They load together, once the first is opened. */
export default function DetailTab({ tab, report }: { tab: string; report: Report }): ReactElement {
  const Tab = TABS[tab] ?? SourceTab;
  return <Tab report={report} />;
}
