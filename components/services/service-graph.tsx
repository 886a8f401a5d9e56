import clsx from "clsx";
import { Box } from "lucide-react";
import type { ReactElement } from "react";
import { isLoopback, type Service, type ServicePort } from "@/lib/analysis/container/services/service";
import { plural } from "@/lib/util/units";

const ROW = 76;
/** With more services than fit on a screen, the container stays level with the first few. */
const CENTRED_ROWS = 6;

interface Props {
  name: string;
  services: Service[];
  selected: Service | undefined;
  onSelect: (service: Service) => void;
}

const showPort = ({ port, protocol, name, assumed }: ServicePort): string =>
  `${port}/${protocol}${name ? ` ${name}` : assumed ? " (usual port)" : ""}`;

function basisOf({ origin, variables, flags }: Service): string {
  const declared = origin === "compose" ? "depends_on" : origin === "link" ? "--link" : "";
  return [
    declared,
    variables.length > 0 && plural(variables.length, "variable"),
    flags.length > 1 ? plural(flags.length, "flag") : flags[0],
  ]
    .filter(Boolean)
    .join(", ");
}

export function ServiceGraph({ name, services, selected, onSelect }: Props): ReactElement {
  const height = services.length * ROW;
  const centre = (Math.min(services.length, CENTRED_ROWS) * ROW) / 2;
  return (
    <div
      role="group"
      aria-label="Services"
      tabIndex={0}
      className="grid max-h-[75vh] grid-cols-[auto_minmax(1.25rem,1fr)_minmax(0,22rem)] overflow-y-auto px-4 py-3"
    >
      <div className="flex items-center" style={{ height: 2 * centre }}>
        <div
          className="flex max-w-40 items-center gap-2 rounded-lg border border-edge bg-sunken p-2.5 font-medium"
          title={name}
        >
          <Box className="text-muted" aria-hidden />
          <span className="line-clamp-3 text-xs wrap-anywhere max-sm:sr-only">{name}</span>
        </div>
      </div>
      <svg viewBox={`0 0 100 ${height}`} preserveAspectRatio="none" className="w-full" style={{ height }} aria-hidden>
        {services.map((service, i) => {
          const y = (i + 0.5) * ROW;
          return (
            <path
              key={i}
              d={`M0 ${centre} C50 ${centre} 50 ${y} 100 ${y}`}
              fill="none"
              vectorEffect="non-scaling-stroke"
              strokeDasharray={service.origin === "kubelet" ? "4 4" : undefined}
              className={service === selected ? "stroke-accent stroke-2" : "stroke-edge stroke-[1.25]"}
            />
          );
        })}
      </svg>
      <ul>
        {services.map((service, i) => {
          const ports = service.ports.map(showPort).join(", ") || "port not given";
          return (
            <li key={i} className="flex items-center" style={{ height: ROW }}>
              <button
                aria-pressed={service === selected}
                onClick={() => onSelect(service)}
                title={`${service.host} ${ports}`}
                className={clsx(
                  "w-full min-w-0 rounded-lg border px-3 py-1.5 text-left",
                  service === selected ? "border-accent bg-accent-soft" : "hover:border-edge",
                )}
              >
                <span className="flex items-baseline justify-between gap-2">
                  <span className="truncate font-medium">{service.name}</span>
                  <span className="max-w-1/2 shrink-0 truncate text-xs text-muted">{basisOf(service)}</span>
                </span>
                <span className="block truncate font-mono text-xs text-muted">
                  {service.host !== service.name
                    ? service.host
                    : isLoopback(service.host)
                      ? "its own network"
                      : service.schemes.join(", ")}
                </span>
                <span className="block truncate font-mono text-xs">{ports}</span>
              </button>
            </li>
          );
        })}
      </ul>
    </div>
  );
}
