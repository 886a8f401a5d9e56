import type { TabProps } from "@/components/container/tab-props";
import { Incomplete, Unrecorded } from "@/components/container/unrecorded";
import { useView } from "@/components/hooks/use-view";
import { SearchBox } from "@/components/ui/controls";
import { Copyable, CopyButton } from "@/components/ui/copy";
import { DataTable, type Column } from "@/components/ui/data-table";
import { ViewLink } from "@/components/ui/links";
import { Panel } from "@/components/ui/panel";
import { sourceColumn } from "@/components/ui/place-links";
import { Filled } from "@/components/ui/referents";
import { Callout } from "@/components/ui/states";
import { Value } from "@/components/ui/text";
import { fullName } from "@/lib/model/container";
import { plural } from "@/lib/util/text";
import type { LinkedArg } from "@/lib/views/container/arg-links";
import type { ResolvedSettings } from "@/lib/views/container/resolved-settings";
import { HardDrive } from "lucide-react";
import { useMemo, type ReactElement, type ReactNode } from "react";

const PARTS = { entrypoint: "Entrypoint", command: "Command", script: "Inside the script" };
const MOST_SERVICES = 8;

const COLUMNS: Column<LinkedArg & { filled: string | undefined }>[] = [
  {
    id: "flag",
    header: "Flag",
    className: "w-2/5 md:w-[30%]",
    value: ({ name }) => name,
    cell: ({ kind, name, repeated }) => (
      <>
        {name && <Value text={name} />} {kind !== "flag" && <span className="tag">{kind}</span>}
        {repeated && <span className="tag">repeated</span>}
      </>
    ),
  },
  {
    id: "value",
    header: "Value",
    value: ({ value }) => value ?? "",
    cell: (arg) => (
      <Copyable text={arg.value} label={`the value of ${arg.name || arg.kind}`}>
        {arg.value !== null && <Value text={arg.value} />}{" "}
        {arg.separate && arg.kind === "flag" && (
          <span
            className="tag"
            title="Only the program knows whether this word is the flag's value or an argument of its own"
          >
            next word
          </span>
        )}
        {arg.filled !== undefined && <Filled value={arg.filled} />}
        <div className="md:hidden">
          <Targets {...arg} />
        </div>
      </Copyable>
    ),
  },
  {
    id: "targets",
    header: "Points to",
    isFilled: ({ mount, services }) => Boolean(mount) || services.length > 0,
    className: "w-[30%] max-md:hidden",
    cell: (arg) => <Targets {...arg} />,
  },
  sourceColumn(({ name, kind }) => name || kind),
];

function Targets({ mount, services, isRange }: LinkedArg): ReactNode {
  return (
    <div className="flex flex-wrap items-center gap-x-2 text-xs/6 md:-my-0.5">
      {mount && (
        <ViewLink
          to={{ tab: "mounts", row: mount.destination }}
          className="link inline-flex min-w-0 items-center gap-1.5 wrap-anywhere"
        >
          <HardDrive className="size-3.5!" aria-label="Mount" />
          {mount.destination}
        </ViewLink>
      )}
      {mount?.readOnly && <span className="tag">read-only</span>}
      {isRange && services.length > 0 && (
        <span className="text-muted">holds {plural(services.length, "service")}:</span>
      )}
      {services.slice(0, MOST_SERVICES).map((service) => (
        <ViewLink key={service} to={{ tab: "services", service }} className="link wrap-anywhere">
          {service}
        </ViewLink>
      ))}
      {services.length > MOST_SERVICES && "…"}
    </div>
  );
}

export function ArgsTab({ report, resolved }: TabProps): ReactElement {
  const { container, commandLine } = report;
  const args = useMemo(
    () =>
      report.args.map((arg) => ({
        ...arg,
        filled: arg.part === "script" ? undefined : resolved?.filledArgs[arg.at],
      })),
    [report, resolved],
  );
  const view = useView();
  if (!container.command) {
    return (
      <Panel title="Command">
        <Unrecorded what="its command" report={report} />
      </Panel>
    );
  }
  const flags = args.filter(({ kind }) => kind === "flag");
  const mounted = flags.flatMap(({ mount }) => mount?.destination ?? []);
  const hint =
    plural(flags.length, "flag") +
    (mounted.length > 0 ? `, ${mounted.length} with a path on ${plural(new Set(mounted).size, "mount")}` : "");
  const group =
    container.command.entrypointLength === null
      ? undefined
      : {
          keyOf: ({ part }: LinkedArg) => PARTS[part ?? "command"] + originOf(part ?? "command", resolved?.fromImage),
          heading: String,
        };
  return (
    <>
      {container.command.partial && (
        <Callout>The image&apos;s entrypoint comes before these words, and this dump does not record it.</Callout>
      )}
      <Panel
        title="Command"
        tools={
          <CopyButton text={commandLine} label="Copy it, quoted for a shell">
            Copy as a command
          </CopyButton>
        }
      >
        <p className="px-4 py-3">
          <Value text={commandLine} isCommand />
        </p>
      </Panel>
      <Panel title="Arguments" hint={hint} tools={<SearchBox label="Search arguments" />}>
        <DataTable
          label="Arguments"
          rows={args}
          columns={COLUMNS}
          group={group}
          sortKey="sort"
          pin={{ column: "flag", targetOf: ({ name, index }) => `Argument ${name || index} of ${fullName(container)}` }}
          filter={view.get("q")}
          isCurrent={({ name }) => name === view.get("row")}
        />
        <Incomplete report={report} list="command" />
      </Panel>
    </>
  );
}

function originOf(part: keyof typeof PARTS, fromImage: ResolvedSettings["fromImage"] | undefined): string {
  return !fromImage || part === "script" ? "" : fromImage[part] ? ", as in the image" : ", not the image's";
}
