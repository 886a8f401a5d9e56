import { ArgsTab } from "@/components/args/args-tab";
import { useAsync } from "@/components/hooks/use-async";
import { MountsTab } from "@/components/mounts/mounts-tab";
import { EnvPanel } from "@/components/services/env-panel";
import { ServicesTab } from "@/components/services/services-tab";
import { SourceTab } from "@/components/source/source-tab";
import { ErrorCallout } from "@/components/ui/states";
import type { Report } from "@/lib/browser/worker/reports";
import type { ResolvedSettings } from "@/lib/views/container/resolved-settings";
import type { ReactElement } from "react";
import { LabelsTab } from "./labels-tab";
import { NetworkTab } from "./network-tab";
import { RuntimeTab } from "./runtime-tab";
import type { TabProps } from "./tab-props";

const TABS: Record<string, (props: TabProps) => ReactElement> = {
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
export default function DetailTab({
  tab,
  report,
  load,
}: {
  tab: string;
  report: Report;
  load: () => Promise<ResolvedSettings>;
}): ReactElement {
  const { data, error } = useAsync("resolved", load);
  const Tab = TABS[tab] ?? SourceTab;
  return (
    <>
      <ErrorCallout error={error} />
      <Tab report={report} resolved={data} />
    </>
  );
}
