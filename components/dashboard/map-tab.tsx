import { useAsync } from "@/components/hooks/use-async";
import { useQuery, useView } from "@/components/hooks/use-view";
import { Behind, Broken } from "@/components/services/resolution";
import { FilterSelect, SearchBox } from "@/components/ui/controls";
import { DataTable, type Column } from "@/components/ui/data-table";
import { IconButton } from "@/components/ui/icon-button";
import { Panel } from "@/components/ui/panel";
import { NAME_LINK, PlaceLink, Scope, viewOf } from "@/components/ui/place-links";
import { Await, Empty } from "@/components/ui/states";
import { Inline, Value } from "@/components/ui/text";
import { engine } from "@/lib/browser/engine";
import { plural } from "@/lib/util/text";
import { formatCount } from "@/lib/util/units";
import type { Route } from "@/lib/views/dashboard/map";
import type { DrawnMap, MapFilter } from "@/lib/views/dashboard/map-layout";
import { Crosshair, X } from "lucide-react";
import type { ReactElement } from "react";
import { MapCanvas } from "./map-canvas";

const addressOf = ({ host, ports }: Route): string => host + (ports.length > 0 ? `:${ports.join(", ")}` : "");

export default function MapTab({ id }: { id: string }): ReactElement {
  const view = useView();
  const filter = { namespace: view.get("group"), query: useQuery(), focus: view.get("focus") };
  // The filter comes back with its map, so that the picture is fitted again only once it has changed.
  const loaded = useAsync(JSON.stringify(filter), async () => ({
    map: await engine("serviceMap", id, filter),
    filter,
  }));
  return <Await loaded={loaded}>{(answer) => <ServiceMapView {...answer} />}</Await>;
}

function ServiceMapView({ map, filter }: { map: DrawnMap; filter: MapFilter }): ReactElement {
  const view = useView();
  const { nodes, routes, namespaces, alone, omitted } = map;
  const focused = nodes.find(({ id }) => id === filter.focus);
  const focusOn = (focus: string | null): void => view.push({ focus });

  const columns: Column<Route>[] = [
    {
      id: "from",
      header: "From",
      className: "w-[30%] md:w-[18%]",
      value: ({ from }) => from.place.name,
      cell: ({ from }) => (
        <div className="flex items-start gap-1">
          <IconButton
            label={`Show only ${from.place.name} and its neighbours`}
            Icon={Crosshair}
            className="-my-0.5 -ml-1 size-6! max-sm:hidden"
            onClick={() => focusOn(from.id)}
          />
          <span className="min-w-0">
            <PlaceLink place={from.place} tab="services" className={NAME_LINK} />
            <Scope place={from.place} />
          </span>
        </div>
      ),
    },
    {
      id: "via",
      header: "Setting",
      className: "w-[26%] max-md:hidden",
      value: addressOf,
      cell: (route) => (
        <>
          <Value text={addressOf(route)} />
          <p className="mono text-xs text-muted">
            <Inline text={route.settings.join(", ")} />
          </p>
        </>
      ),
    },
    {
      id: "service",
      header: "Service",
      className: "w-[13%] max-lg:hidden",
      isFilled: ({ service }) => service !== null,
      value: ({ service }) => service?.name ?? "",
      cell: ({ service }) => service && <PlaceLink place={service} />,
    },
    {
      id: "problem",
      header: "Reaches",
      value: ({ behind, broken }) => `${broken ? "" : "~"}${behind[0]?.place.name ?? ""}`,
      cell: (route) => (
        <>
          <p className="md:hidden">
            <Value text={addressOf(route)} />
          </p>
          <Behind nodes={route.behind} />
          <Broken broken={route.broken} />
          {route.behind.length === 0 && !route.broken && (
            <span className="text-muted">{route.service ? "No workload in this dump" : "Not in this dump"}</span>
          )}
        </>
      ),
    },
  ];

  const tools = filter.focus ? (
    <>
      {focused && viewOf(focused.place) && (
        <PlaceLink place={focused.place} className="button max-w-64">
          <span className="truncate">
            Open <Inline text={focused.place.name} />
          </span>
        </PlaceLink>
      )}
      <button className="button" onClick={() => focusOn(null)}>
        <X aria-hidden /> Whole map
      </button>
    </>
  ) : (
    <>
      <SearchBox label="Find a name" />
      {namespaces.length > 1 && (
        <FilterSelect name="group" all="Everywhere" options={namespaces.map((name) => [name, name] as const)} />
      )}
    </>
  );
  const hint = [
    focused ? `${focused.place.name} and its neighbours.` : nodes.length > 0 && "Click a box for its neighbours.",
    alone > 0 && `${plural(alone, "workload")} with no connection ${alone === 1 ? "is" : "are"} not drawn.`,
    omitted.nodes > 0 &&
      `${formatCount(omitted.nodes)} more ${omitted.nodes === 1 ? "is" : "are"} hidden: search, or click a node.`,
    omitted.edges > 0 &&
      `${plural(omitted.edges, "more edge")} would make a tangle, and ${omitted.edges === 1 ? "is" : "are"} in the table.`,
  ];

  return (
    <>
      <Panel title="Map" hint={<Inline text={hint.filter(Boolean).join(" ")} />} tools={tools}>
        {nodes.length > 0 ? (
          <MapCanvas key={JSON.stringify(filter)} map={map} onFocus={focusOn} />
        ) : filter.query || filter.focus ? (
          <Empty title="Nothing on the map has that name" />
        ) : (
          <Empty title="No container points to another">
            Connections come from addresses in variables, flags and ConfigMaps, links and depends_on.
          </Empty>
        )}
      </Panel>
      {routes.length > 0 && (
        <Panel title="Connections" hint="From the configuration and the logs, not seen on the network">
          <DataTable label="Connections" rows={routes} columns={columns} sortKey="sort" />
        </Panel>
      )}
    </>
  );
}
