import type { Snapshot } from "@/lib/model/snapshot";

const NAME = String.raw`[a-z][a-z\d-]{2,62}`;
const AFTER_HINT = String.raw`(?<=//|@|\btcp:|(?:ENOTFOUND|EAI_AGAIN|lookup|resolve host:?) |(?:host|hostname|server|addr)s?["']?[=:] ?["']?)${NAME}(?![\w.-])`;
const BEFORE_PORT = String.raw`(?<![\w./:-])${NAME}(?=:\d{2,5}(?![\w.:-])|:(?:\d{1,3}\.){3}\d)`;
const BARE_HOST = new RegExp(`${AFTER_HINT}|${BEFORE_PORT}`, "gi");
const NO_MACHINE = /^(\D*|sha\d+|v\d.*|(tcp|udp|eth|ipv|http|utf-?)\d|[\da-f-]+|anon[a-z]+\d+)$/;

export const lettersOf = (text: string): string[] => text.toLowerCase().match(/[a-z]+/g) ?? [];

/**
 * Names without a dot that stand as a host and are numbered as machines are, such as `pgmaster07`.
 * One made of the dump's own words stays: it may be a service, or the misspelling of one that a cause rests on.
 */
export function numberedHostsIn(text: string, ownWords: Set<string>): string[] {
  return (text.match(BARE_HOST) ?? [])
    .map((name) => name.toLowerCase())
    .filter((name) => !NO_MACHINE.test(name) && !lettersOf(name).every((word) => ownWords.has(word)));
}

export function machinesIn({ containers, resources }: Snapshot): string[] {
  const hostnames = containers.flatMap(({ id, name, workload, settings: { node, hostname } }) => [
    node,
    // By default it is the container's id or the Pod's name, and people often repeat the service's.
    hostname && (id?.startsWith(hostname) || [name, workload?.name, workload?.pod].includes(hostname))
      ? undefined
      : hostname,
  ]);
  const names = resources.flatMap((resource) => {
    if (resource.kind === "Node")
      return [
        resource.name,
        ...resource.addresses.filter((address) => !address.includes(":")),
        resource.labels["kubernetes.io/hostname"],
      ];
    return resource.kind === "host" || (resource.kind === "Events" && resource.subject.kind === "Node")
      ? resource.name
      : resource.kind === "Pod"
        ? resource.node
        : [];
  });
  // The events of a Pod that is gone name a node that nothing else may.
  const scheduled = resources.flatMap(({ events }) =>
    events.map(({ message }) => /^Successfully assigned \S+ to (\S+)$/.exec(message ?? "")?.[1]),
  );
  return [...hostnames, ...names, ...scheduled].flatMap((name) => name || []);
}
