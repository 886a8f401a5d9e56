import { Few } from "@/components/ui/few";
import { NAME_LINK, PlaceLink } from "@/components/ui/place-links";
import { ToneIcon } from "@/components/ui/status";
import { Prose } from "@/components/ui/text";
import { BREAKS, type Break } from "@/lib/rules/breaks";
import type { MapNode } from "@/lib/views/dashboard/map";
import type { ReactNode } from "react";

/** The workloads that answer an address. */
export function Behind({ nodes }: { nodes: MapNode[] }): ReactNode {
  return (
    <Few items={nodes} most={3}>
      {({ id, place, health, ready }) => (
        <p key={id} className="flex items-start gap-1.5">
          {health && <ToneIcon tone={health.tone} className="mt-0.5" />}
          <span className="min-w-0">
            <PlaceLink place={place} className={NAME_LINK} />{" "}
            <span className="text-xs whitespace-nowrap text-muted">
              {ready ? `${ready.count}/${ready.wanted} ready` : health?.label}
            </span>
          </span>
        </p>
      )}
    </Few>
  );
}

export function Broken({ broken }: { broken: Break | null }): ReactNode {
  return (
    broken && (
      <p className="wrap-anywhere">
        <span className="inline-block font-medium text-bad first-letter:uppercase">{BREAKS[broken.code]}.</span>{" "}
        <span className="text-muted">
          <Prose text={broken.detail} />
        </span>
      </p>
    )
  );
}
