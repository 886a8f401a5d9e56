import { useMemo, type ReactElement, type ReactNode } from "react";
import { useEngine } from "@/components/hooks/use-async";
import { useView } from "@/components/hooks/use-view";
import { FilterSelect, SearchBox } from "@/components/ui/controls";
import { DataTable, type Column } from "@/components/ui/data-table";
import { Panel } from "@/components/ui/panel";
import { Empty, Failure, Loading } from "@/components/ui/states";
import { Value } from "@/components/ui/text";
import type { Stack, StackEdge, StackNode } from "@/lib/analysis/stack";
import { unique } from "@/lib/util/group";
import { formatCount, plural } from "@/lib/util/units";
import { ContainerLink } from "./container-link";
import { PROBLEMS, StackGraph } from "./stack-graph";

const MOST_NODES = 300;

type Connection = StackEdge & { source: StackNode; target: StackNode };

const nodeCell = ({ id, name, verdict }: StackNode): ReactNode =>
  verdict ? (
    <ContainerLink to={id} tab="services">
      {name}
    </ContainerLink>
  ) : (
    <>
      <Value text={name} /> <span className="tag">outside</span>
    </>
  );

const COLUMNS: Column<Connection>[] = [
  { id: "from", header: "From", value: ({ source }) => source.name, cell: ({ source }) => nodeCell(source) },
  { id: "to", header: "To", value: ({ target }) => target.name, cell: ({ target }) => nodeCell(target) },
  {
    id: "ports",
    header: "Ports",
    className: "w-36 max-md:hidden",
    value: ({ ports }) => ports,
    cell: ({ ports }) => <span className="mono">{ports}</span>,
  },
  {
    id: "via",
    header: "Source",
    className: "max-md:hidden",
    value: ({ via }) => via.join(" "),
    cell: ({ via }) => <span className="mono text-muted">{via.join(", ")}</span>,
  },
  {
    id: "problem",
    header: "Problem",
    className: "w-28 md:w-44",
    value: ({ problem }) => problem ?? "",
    cell: ({ problem }) => problem && <span className="font-medium text-bad">{PROBLEMS[problem]}</span>,
  },
];

/** What the filters leave: the matching containers with their neighbours. */
function narrow(
  { nodes, edges }: Stack,
  group: string | null,
  query: string,
): { nodes: StackNode[]; connections: Connection[]; alone: number } {
  const byId = new Map(nodes.map((node) => [node.id, node]));
  const matches = ({ group: own, name }: StackNode): boolean =>
    (!group || own === group) && name.toLowerCase().includes(query);
  const connections = edges
    .flatMap((edge) => {
      const [source, target] = [byId.get(edge.from), byId.get(edge.to)];
      return source && target && (matches(source) || matches(target)) ? { ...edge, source, target } : [];
    })
    .sort((a, b) => Number(b.problem !== null) - Number(a.problem !== null));
  const linked = new Set(connections.flatMap(({ source, target }) => [source, target]));
  const unlinked = nodes.filter((node) => !linked.has(node) && matches(node));
  const publishing = unlinked.filter(({ published }) => published.length > 0);
  return { nodes: [...linked, ...publishing], connections, alone: unlinked.length - publishing.length };
}

export default function StackTab({ id }: { id: string }): ReactElement {
  const { data, error, reload } = useEngine("stack", id);
  const view = useView();
  const [group, query] = [view.get("group"), view.get("q")?.toLowerCase() ?? ""];
  const shown = useMemo(() => data && narrow(data, group, query), [data, group, query]);
  if (error) return <Failure error={error} retry={reload} />;
  if (!data || !shown) return <Loading />;

  const { nodes, connections, alone } = shown;
  const groups = unique(data.nodes.map((node) => node.group))
    .filter(Boolean)
    .sort();
  const tools = (
    <>
      <SearchBox label="Focus on a name" />
      {groups.length > 1 && (
        <FilterSelect name="group" all="All projects" options={groups.map((name) => [name, name] as const)} />
      )}
    </>
  );
  return (
    <>
      <Panel
        title="Stack map"
        hint={
          alone > 0 &&
          `${plural(alone, "container")} with no connection or published port ${alone === 1 ? "is" : "are"} not drawn`
        }
        tools={tools}
      >
        {nodes.length === 0 ? (
          <Empty title="No container points to another">
            Connections come from addresses in variables and flags, links and depends_on.
          </Empty>
        ) : nodes.length > MOST_NODES ? (
          <Empty title={`${formatCount(nodes.length)} services are too many to draw`}>
            Choose a project or focus on a name. The table below has every connection.
          </Empty>
        ) : (
          <StackGraph nodes={nodes} edges={connections} />
        )}
      </Panel>
      {connections.length > 0 && (
        <Panel title="Connections" hint="Inferred from the configuration, not seen on the network">
          <DataTable label="Connections" rows={connections} columns={COLUMNS} sortKey="sort" />
        </Panel>
      )}
    </>
  );
}
