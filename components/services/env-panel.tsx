import { X } from "lucide-react";
import { useMemo, type ReactElement } from "react";
import { Incomplete, Unrecorded } from "@/components/container/unrecorded";
import { useView } from "@/components/hooks/use-view";
import { Check, SearchBox } from "@/components/ui/controls";
import { Copyable } from "@/components/ui/copy";
import { DataTable, type Column } from "@/components/ui/data-table";
import { SourceLink, ViewLink } from "@/components/ui/links";
import { Panel } from "@/components/ui/panel";
import { Empty } from "@/components/ui/states";
import { Value } from "@/components/ui/text";
import type { Service } from "@/lib/analysis/container/services/service";
import type { Report } from "@/lib/browser/worker/reports";
import type { EnvVar } from "@/lib/model/container";
import { plural } from "@/lib/util/units";

interface Variable extends EnvVar {
  service: Service | undefined;
  isOverridden: boolean;
}

const isGenerated = (service: Service | undefined): boolean => service?.origin === "kubelet";

const COLUMNS: Column<Variable>[] = [
  {
    id: "name",
    header: "Name",
    className: "w-[42%]",
    value: ({ name }) => name,
    cell: ({ name, isOverridden }) => (
      <>
        <Value text={name} /> {isOverridden && <span className="tag bg-warn-soft text-warn">set again below</span>}
      </>
    ),
  },
  {
    id: "value",
    header: "Value",
    value: ({ value, from }) => value ?? from ?? "",
    cell: ({ name, value, from }) => (
      <Copyable text={value} label={name}>
        {value === null ? (
          <span className="wrap-anywhere text-muted">{from ? `From ${from}` : "Named, with no value"}</span>
        ) : (
          <Value text={value} />
        )}
      </Copyable>
    ),
  },
  {
    id: "service",
    header: "Service",
    isFilled: ({ service }) => service !== undefined,
    className: "w-1/5 @max-3xl:hidden",
    value: ({ service }) => service?.name ?? "",
    cell: ({ service }) =>
      service && (
        <ViewLink to={{ tab: "services", service: service.name }} className="link text-xs wrap-anywhere">
          {service.name}
        </ViewLink>
      ),
  },
  {
    id: "source",
    header: "Source",
    quiet: true,
    className: "w-12 max-sm:hidden",
    cell: ({ at, name }) => <SourceLink at={at} label={name} />,
  },
];

/** The variables. With `service`, only those behind it. */
export function EnvPanel({ report, service }: { report: Report; service?: Service }): ReactElement {
  const { container, services } = report;
  const view = useView();
  const { env, envFrom } = container;
  const [query, current] = [view.get("q"), view.get("row")];
  const all = useMemo(() => {
    const serviceOf = new Map(services.flatMap((service) => service.variables.map((name) => [name, service] as const)));
    const last = new Map(env?.map((variable) => [variable.name, variable]));
    return (env ?? []).map((variable) => ({
      ...variable,
      service: serviceOf.get(variable.name),
      isOverridden: last.get(variable.name) !== variable,
    }));
  }, [env, services]);
  const isUnfolded = Boolean(view.get("all") ?? query ?? current);
  const rows = useMemo(() => {
    if (service)
      return all.filter(({ name }) => service.variables.includes(name)).sort((a, b) => a.name.localeCompare(b.name));
    return isUnfolded ? all : all.filter((variable) => !isGenerated(variable.service));
  }, [all, service, isUnfolded]);

  const folded = all.filter((variable) => isGenerated(variable.service)).length;
  const foldedHint =
    folded > 0 ? `, ${folded} of them folded into ${plural(services.filter(isGenerated).length, "service")}` : "";
  const tools = all.length > 0 && (
    <>
      {service && (
        <button className="button" onClick={() => view.set({ service: null })}>
          <X aria-hidden />
          Clear
        </button>
      )}
      {!service && folded > 0 && (
        <Check
          label="Unfold"
          checked={isUnfolded}
          onChange={(on) => view.set({ all: on ? "1" : null, q: null, row: null })}
        />
      )}
      <SearchBox label="Search variables" />
    </>
  );
  const empty = service
    ? "No variable is behind this service"
    : folded > 0
      ? "Every variable belongs to a service"
      : "No variables";
  return (
    <div className="@container min-w-0">
      <Panel
        title="Variables"
        hint={
          env &&
          (service
            ? `${plural(rows.length, "variable")} behind ${service.name}`
            : plural(all.length, "variable") + foldedHint)
        }
        tools={tools}
      >
        {env ? (
          <DataTable
            label="Variables"
            rows={rows}
            columns={COLUMNS}
            sortKey="sort"
            filter={query}
            isCurrent={({ name }) => name === current}
            empty={<Empty title={empty} />}
          />
        ) : (
          <Unrecorded what="its environment" report={report} />
        )}
        {envFrom.map(({ from, at }) => (
          <p key={at} className="flex justify-between gap-2 border-t px-4 py-2.5 wrap-anywhere">
            Also every key of {from}.
            <SourceLink at={at} label={from} />
          </p>
        ))}
        <Incomplete report={report} list="env" />
      </Panel>
    </div>
  );
}
