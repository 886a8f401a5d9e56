import type { TabProps } from "@/components/container/tab-props";
import { Incomplete, Unrecorded } from "@/components/container/unrecorded";
import { useView } from "@/components/hooks/use-view";
import { Check, SearchBox } from "@/components/ui/controls";
import { Copyable } from "@/components/ui/copy";
import { DataTable, type Column } from "@/components/ui/data-table";
import { ViewLink } from "@/components/ui/links";
import { Panel } from "@/components/ui/panel";
import { sourceColumn, SourceLink } from "@/components/ui/place-links";
import { Filled, Referents } from "@/components/ui/referents";
import { Empty } from "@/components/ui/states";
import { Inline, Value } from "@/components/ui/text";
import type { Service } from "@/lib/graph/services/service";
import { fullName } from "@/lib/model/container";
import type { Ref } from "@/lib/model/source";
import { plural } from "@/lib/util/text";
import type { Referent } from "@/lib/views/container/references";
import type { FilledVariable } from "@/lib/views/container/resolved-settings";
import { X } from "lucide-react";
import { useMemo, type ReactElement } from "react";

interface Variable extends FilledVariable {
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
    cell: ({ name, isOverridden, image }) => (
      <>
        <Value text={name} /> {isOverridden && <span className="tag bg-warn-soft text-warn">set again below</span>}{" "}
        {image && <span className="tag">{image === "same" ? "from the image" : "overrides the image"}</span>}
      </>
    ),
  },
  {
    id: "value",
    header: "Value",
    value: ({ value, from, filled }) => filled ?? value ?? from ?? "",
    cell: ({ name, value, from, filled, referent }) => (
      <Copyable text={filled ?? value} label={name}>
        {value === null && filled !== undefined && <Value text={filled} />}
        {referent ? (
          <Referents referents={[referent]} />
        ) : value === null ? (
          <p className="wrap-anywhere text-muted">
            <Inline text={from ? `From ${from}` : "Named, with no value"} />
          </p>
        ) : (
          <Value text={value} />
        )}
        {value !== null && filled !== undefined && <Filled value={filled} />}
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
  sourceColumn(({ name }) => name),
];

/** The variables. With `service`, only those behind it. */
export function EnvPanel({ report, resolved, service }: TabProps & { service?: Service }): ReactElement {
  const { container } = report;
  const services: Service[] = resolved?.services ?? report.services;
  const view = useView();
  const env: FilledVariable[] | null = container.env && (resolved?.variables ?? container.env);
  const imports: { from: string; at: Ref; referent?: Referent }[] = resolved?.imports ?? container.envFrom;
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
            pin={{ column: "name", targetOf: ({ name }) => `Variable ${name} of ${fullName(container)}` }}
            filter={query}
            isCurrent={({ name }) => name === current}
            empty={<Empty title={empty} />}
          />
        ) : (
          <Unrecorded what="its environment" report={report} />
        )}
        {imports.map(({ from, at, referent }) => (
          <div key={at} className="flex justify-between gap-2 border-t px-4 py-2.5 wrap-anywhere">
            <div>
              {referent?.state === "found" ? "With" : "Also"} every key of <Inline text={from} />.
              {referent && <Referents referents={[referent]} />}
            </div>
            <SourceLink at={at} label={from} />
          </div>
        ))}
        {all.some(({ filled, ref }) => ref && filled !== undefined) && (
          <p className="border-t px-4 py-2.5 text-xs text-muted">
            A ConfigMap&apos;s values are those in the dump. A container keeps the ones that it was started with.
          </p>
        )}
        <Incomplete report={report} list="env" />
      </Panel>
    </div>
  );
}
