import { useEngine } from "@/components/hooks/use-async";
import { useQuery } from "@/components/hooks/use-view";
import { SearchBox } from "@/components/ui/controls";
import { Few } from "@/components/ui/few";
import { Panel } from "@/components/ui/panel";
import { PlaceLink } from "@/components/ui/place-links";
import { Await, Empty } from "@/components/ui/states";
import { SeverityLabel } from "@/components/ui/status";
import { Inline, Prose } from "@/components/ui/text";
import type { FindingGroup } from "@/lib/views/dashboard/finding-groups";
import { listOf, plural } from "@/lib/util/text";
import { ChevronRight } from "lucide-react";
import type { ReactElement } from "react";

const MOST_HITS = 10;

export default function FindingsTab({ id }: { id: string }): ReactElement {
  const query = useQuery();
  const matching = (groups: FindingGroup[]): FindingGroup[] =>
    groups
      .map((group) => ({
        ...group,
        hits: group.hits.filter(({ place, namespace, title }) =>
          `${group.id} ${title} ${namespace}/${place.name}`.toLowerCase().includes(query),
        ),
      }))
      .filter(({ hits }) => hits.length > 0);
  return (
    <Panel
      title="Findings"
      hint="Security and good practice, by rule. These need not be why anything fails."
      tools={<SearchBox label="Search findings" />}
    >
      <Await loaded={useEngine("findings", id)}>
        {(groups) =>
          matching(groups).length === 0 ? (
            <Empty
              title={query ? "Nothing matches this search" : "Nothing that the dump records calls for a finding"}
            />
          ) : (
            <div className="divide-y">
              {matching(groups).map((group) => (
                <Rule key={`${group.severity} ${group.id}`} {...group} />
              ))}
            </div>
          )
        }
      </Await>
    </Panel>
  );
}

function Rule({ id, severity, title, when, fix, benchmark, hits }: FindingGroup): ReactElement {
  return (
    <details className="group">
      <summary className="flex flex-wrap items-start gap-x-3 px-4 py-2.5 -outline-offset-2 hover:bg-sunken/50">
        <ChevronRight className="mt-0.5 text-muted group-open:rotate-90" aria-hidden />
        <span className="w-18">
          <SeverityLabel severity={severity} />
        </span>
        <span className="min-w-0 flex-1 basis-64 font-medium wrap-anywhere">
          <Prose text={title ?? when.replace(/(?<=\w)\. .*|\.$/, "")} />
        </span>
        <span className="max-w-full truncate text-muted">
          {hits.length > 2 ? (
            plural(hits.length, "workload")
          ) : (
            <Inline text={listOf(hits.map(({ place }) => place.name))} />
          )}
        </span>
      </summary>
      <div className="flex flex-col gap-1 px-4 pb-3 leading-6 sm:pl-32">
        <p className="wrap-anywhere">
          <Prose text={fix} /> <span className="tag">{id}</span> {benchmark && <span className="tag">{benchmark}</span>}
        </p>
        <Few items={hits} most={MOST_HITS}>
          {({ place, namespace, title: own, replicas }, i) => (
            <p key={i} className="wrap-anywhere text-muted">
              <PlaceLink place={place} />{" "}
              <Inline
                text={[namespace, replicas > 1 && plural(replicas, "replica"), !title && own]
                  .filter(Boolean)
                  .join(" · ")}
              />
            </p>
          )}
        </Few>
      </div>
    </details>
  );
}
