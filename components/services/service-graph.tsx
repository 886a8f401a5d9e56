import { PlaceLink } from "@/components/ui/place-links";
import { Inline } from "@/components/ui/text";
import { isLoopback, type Service, type ServicePort } from "@/lib/graph/services/service";
import type { Resolution } from "@/lib/views/container/resolved-settings";
import { plural } from "@/lib/util/text";
import clsx from "clsx";
import { ArrowRight, Box } from "lucide-react";
import type { ReactElement } from "react";
import { Behind, Broken } from "./resolution";

export type ShownService = Service & { resolution?: Resolution };

interface Props {
  name: string;
  services: ShownService[];
  selected: Service | undefined;
  onSelect: (service: Service) => void;
}

const showPort = ({ port, protocol, name, assumed }: ServicePort): string =>
  `${port}/${protocol}${name ? ` ${name}` : assumed ? " (usual port)" : ""}`;

function basisOf({ origin, variables, flags }: Service): string {
  const declared = origin === "compose" ? "depends_on" : origin === "link" ? "--link" : "";
  return [
    declared,
    variables.length > 1 ? plural(variables.length, "variable") : variables[0],
    flags.length > 1 ? plural(flags.length, "flag") : flags[0],
  ]
    .filter(Boolean)
    .join(", ");
}

/** From the container to each address, and on to what answers it. */
export function ServiceGraph({ name, services, selected, onSelect }: Props): ReactElement {
  return (
    <div role="group" aria-label="Services" tabIndex={0} className="max-h-[75vh] overflow-y-auto px-4 py-3">
      <p className="flex w-fit max-w-full items-center gap-2 rounded-lg border border-edge bg-sunken px-2.5 py-1.5 font-medium">
        <Box className="text-muted" aria-hidden />
        <span className="truncate">
          <Inline text={name} />
        </span>
      </p>
      <ul className="ml-4.5">
        {services.map((service, i) => {
          const { origin, host, schemes, resolution } = service;
          const ports = service.ports.map(showPort).join(", ") || "port not given";
          const wire = clsx(resolution?.broken ? "border-bad" : "border-edge", origin === "kubelet" && "border-dashed");
          return (
            <li
              key={i}
              className="group relative grid items-start gap-x-2 gap-y-1.5 pt-2.5 pl-5 sm:grid-cols-[minmax(0,1fr)_1rem_minmax(0,1fr)]"
            >
              <span className="absolute inset-y-0 left-0 border-l border-edge group-last:h-7" />
              <span className={clsx("absolute top-7 left-0 w-5 border-t", wire)} />
              <button
                aria-pressed={service === selected}
                onClick={() => onSelect(service)}
                title={`${host} ${ports}`}
                className={clsx(
                  "min-w-0 rounded-lg border px-3 py-1.5 text-left",
                  service === selected
                    ? "border-accent bg-accent-soft"
                    : resolution?.broken
                      ? "border-bad/50"
                      : "hover:border-edge",
                )}
              >
                <span className="flex items-baseline justify-between gap-2">
                  <span className="truncate font-medium">
                    <Inline text={service.name} />
                  </span>
                  <span className="max-w-1/2 shrink-0 truncate text-xs text-muted">{basisOf(service)}</span>
                </span>
                <span className="block truncate font-mono text-xs">
                  <span className="text-muted">{host !== service.name ? host : schemes.join(", ")}</span> {ports}
                </span>
              </button>
              {resolution && <ArrowRight className="mt-2.5 text-muted max-sm:hidden" aria-hidden />}
              {resolution && <Answer host={host} {...resolution} />}
            </li>
          );
        })}
      </ul>
    </div>
  );
}

function Answer({ host, service, behind, broken }: Resolution & { host: string }): ReactElement {
  return (
    <div className="flex min-w-0 flex-col gap-0.5 sm:pt-2">
      {service && (
        <p className="text-muted">
          Service <PlaceLink place={service} />
        </p>
      )}
      <Behind nodes={behind} />
      <Broken broken={broken} />
      {!service && behind.length === 0 && !broken && (
        <p className="text-muted">{isLoopback(host) ? "Its own network" : "Not in this dump"}</p>
      )}
    </div>
  );
}
