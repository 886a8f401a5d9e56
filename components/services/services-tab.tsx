import type { TabProps } from "@/components/container/tab-props";
import { Unrecorded } from "@/components/container/unrecorded";
import { useView } from "@/components/hooks/use-view";
import { Panel } from "@/components/ui/panel";
import { Empty } from "@/components/ui/states";
import type { ReactElement } from "react";
import { EnvPanel } from "./env-panel";
import { ServiceGraph, type ShownService } from "./service-graph";

export function ServicesTab({ report, resolved }: TabProps): ReactElement {
  const view = useView();
  const { summary, container } = report;
  const services: ShownService[] = resolved?.services ?? report.services;
  const selected = services.find(({ name }) => name === view.get("service"));
  const has = (origin: string): boolean => services.some((service) => service.origin === origin);
  return (
    <div className="grid items-start gap-4 xl:grid-cols-[3fr_2fr]">
      <Panel title="Service map" hint={services.length > 0 && "Select a service to see its variables"}>
        {services.length > 0 ? (
          <>
            <ServiceGraph
              name={summary.title}
              services={services}
              selected={selected}
              onSelect={(service) => view.set({ service: service === selected ? null : service.name, q: null })}
            />
            <div className="flex flex-col gap-1 border-t px-4 py-2.5 text-xs text-muted empty:hidden">
              {has("address") && <p>Solid: inferred from an address in a variable or a flag.</p>}
              {has("kubelet") && (
                <p>
                  Dashed: Services that existed when the container was created. The kubelet lists them all, so they are
                  not proven dependencies.
                </p>
              )}
            </div>
          </>
        ) : container.env ? (
          <Empty title="No variable or flag points to a service" />
        ) : (
          <Unrecorded what="its environment" report={report} />
        )}
      </Panel>
      <EnvPanel report={report} resolved={resolved} service={selected} />
    </div>
  );
}
