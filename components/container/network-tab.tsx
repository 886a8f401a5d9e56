import { DataTable, type Column } from "@/components/ui/data-table";
import { Panel } from "@/components/ui/panel";
import { sourceColumn } from "@/components/ui/place-links";
import { Empty } from "@/components/ui/states";
import { NotRecorded, Value } from "@/components/ui/text";
import type { Report } from "@/lib/browser/worker/reports";
import type { Binding, Network, Port } from "@/lib/model/container";
import type { ReactElement, ReactNode } from "react";
import { SettingsPanel } from "./settings-panel";
import { Unrecorded } from "./unrecorded";

const lines = (values: string[], none = "none"): ReactNode =>
  values.length > 0 ? <Value text={values.join("\n")} /> : <span className="text-muted">{none}</span>;

function bindings(list: Binding[] | null, none: string): ReactNode {
  if (!list) return <NotRecorded />;
  return lines(
    list.map(({ ip, port }) => `${ip.includes(":") ? `[${ip}]` : ip || "*"}:${port || "any"}`),
    none,
  );
}

const PORT_COLUMNS: Column<Port>[] = [
  {
    id: "port",
    header: "Port",
    value: ({ port }) => port,
    cell: ({ port, protocol, name }) => <Value text={`${port}/${protocol}${name ? ` ${name}` : ""}`} />,
  },
  { id: "requested", header: "Requested binding", cell: ({ requested }) => bindings(requested, "no") },
  { id: "live", header: "Published on", cell: ({ live }) => bindings(live, "nothing") },
  sourceColumn(({ port }) => `port ${port}`, ""),
];

const NETWORK_COLUMNS: Column<Network>[] = [
  { id: "name", header: "Network", cell: ({ name }) => <Value text={name} /> },
  { id: "addresses", header: "Addresses", cell: ({ addresses }) => lines(addresses) },
  {
    id: "gateway",
    header: "Gateway",
    className: "max-sm:hidden",
    cell: ({ gateway }) => lines(gateway ? [gateway] : [], "—"),
  },
  { id: "aliases", header: "Aliases", cell: ({ aliases }) => lines(aliases) },
  sourceColumn(({ name }) => name, ""),
];

export function NetworkTab({ report }: { report: Report }): ReactElement {
  const { container } = report;
  const { ports, networks, workload } = container;
  return (
    <div className="grid items-start gap-4 lg:grid-cols-2">
      <div className="flex min-w-0 flex-col gap-4">
        <Panel title="Ports">
          {ports ? (
            <DataTable
              label="Ports"
              rows={ports}
              columns={PORT_COLUMNS}
              sortKey="sort"
              empty={<Empty title="No port is declared" />}
            />
          ) : (
            <Unrecorded what="its ports" report={report} />
          )}
        </Panel>
        <Panel title="Networks">
          {networks ? (
            <DataTable
              label="Networks"
              rows={networks}
              columns={NETWORK_COLUMNS}
              empty={
                <Empty title="No network of its own">
                  {workload?.kind === "pod" && "A Pod's network belongs to its sandbox container."}
                </Empty>
              }
            />
          ) : (
            <Unrecorded what="its networks" report={report} />
          )}
        </Panel>
      </div>
      <SettingsPanel title="Network settings" group="network" report={report} />
    </div>
  );
}
