import { Refusal, type Note } from "@/lib/model/refusal";
import { ANYWHERE } from "@/lib/parse/cuts";
import type { Found } from "@/lib/parse/found";
import { childOf, entriesOf, linesBelow, outlineOf, valueOf, wholeValue, type Outline } from "@/lib/parse/outline";
import { straightenIndented } from "@/lib/parse/typography";
import { setMember, type JsonObject } from "@/lib/util/json";
import { compact, containerSpec, containerStatus, timeOf } from "./container";
import { describeLines } from "./lines";
import { firstDescribeOffset } from "./start";

const SECTIONS = [
  ["Init Containers", "initContainers", "initContainerStatuses"],
  ["Containers", "containers", "containerStatuses"],
  ["Ephemeral Containers", "ephemeralContainers", "ephemeralContainerStatuses"],
] as const;

const MAPPED =
  /^(Name|Namespace|Node|Start Time|Labels|Annotations|Status|Reason|Message|IPs?|Controlled By|Volumes|Events|(Init |Ephemeral )?Containers)$/;

/** Turns the text of `kubectl describe` into Pod documents. Fields that a Pod has no place for go under `described`. */
export function describedDocuments(pasted: string, note: Note): Found[] {
  const text = straightenIndented(pasted, note);
  const start = firstDescribeOffset(text);
  const { lines, isElided } = describeLines(text, start, note);
  const top = entriesOf(outlineOf(lines));
  const objects: Outline[][] = [];
  let skipped = text.slice(0, start).trim() !== "";
  for (const node of top) {
    if (node.key === "Name" || objects.length === 0) objects.push([]);
    if (node.key !== null && /^[A-Z][\w -]*$/.test(node.key)) objects.at(-1)?.push(node);
    else skipped = true;
  }
  if (skipped) note("text-skipped", "Text around the output of kubectl describe was skipped.");
  note(
    "partial",
    "kubectl describe leaves out the security context and more. `kubectl get pod NAME -o json` records everything.",
  );
  return objects.map((children): Found => {
    const root = { text: "", indent: -1, key: null, value: "", children };
    if (childOf(root, "Containers") && childOf(root, "Image") && entriesOf(childOf(root, "Containers")).length === 0) {
      const message = "This output of kubectl describe has lost its indentation. Copy it again, from the terminal.";
      return { broken: new Refusal("unreadable", message) };
    }
    const isCut = endsInContainer(root);
    if (isCut) note("truncated", "The description ends inside a container. The rest is not recorded.");
    return { document: documentOf(root), cutAt: isCut || isElided ? ANYWHERE : undefined };
  });
}

function endsInContainer({ children }: Outline): boolean {
  const last = children.findLast(({ key, children: below }) => below.length > 0 || MAPPED.test(key ?? ""));
  return SECTIONS.some(([heading]) => heading === last?.key);
}

function documentOf(root: Outline): JsonObject {
  const metadata = compact({ name: valueOf(root, "Name"), namespace: valueOf(root, "Namespace") });
  if (childOf(root, "Pod Template")) return { kind: "workload controller", metadata };
  if (!SECTIONS.some(([heading]) => childOf(root, heading)) && !childOf(root, "Node"))
    return { kind: "object other than a Pod", metadata };

  const node = valueOf(root, "Node")?.split("/")[0];
  const spec = compact({ nodeName: node || undefined, volumes: entriesOf(childOf(root, "Volumes")).map(volumeOf) });
  const message = childOf(root, "Message");
  const status = compact({
    phase: valueOf(root, "Status"),
    reason: valueOf(root, "Reason"),
    message: message && wholeValue(message),
    startTime: timeOf(valueOf(root, "Start Time")),
    podIP: valueOf(root, "IP"),
    conditions: entriesOf(childOf(root, "Conditions"))
      .slice(1)
      .map(({ text }) => {
        const [type = "", value = ""] = text.split(/\s+/);
        return { type, status: value };
      }),
  });
  for (const [heading, specs, statuses] of SECTIONS) {
    const containers = entriesOf(childOf(root, heading));
    if (containers.length === 0) continue;
    spec[specs] = containers.map(containerSpec);
    status[statuses] = containers.flatMap(containerStatus);
  }
  const described: JsonObject = { events: eventsOf(childOf(root, "Events")) };
  for (const field of root.children)
    if (field.key && !MAPPED.test(field.key)) setMember(described, field.key, wholeValue(field));
  return {
    kind: "Pod",
    metadata: compact({
      ...metadata,
      ownerReferences: ownersOf(valueOf(root, "Controlled By")),
      labels: pairsOf(childOf(root, "Labels"), /=/),
      annotations: pairsOf(childOf(root, "Annotations"), /:(?: |$)|=/),
    }),
    spec,
    status,
    described,
  };
}

/** One pair a line. A long value goes on below its key, indented. */
function pairsOf(node: Outline | undefined, separator: RegExp): JsonObject | undefined {
  if (!node) return undefined;
  const pairs: JsonObject = {};
  if (node.value === "<none>") return pairs;
  let key: string | undefined;
  for (const line of [node.value, ...linesBelow(node)]) {
    const match = /^[\w./-]+[:=]/.test(line) ? separator.exec(line) : null;
    if (match) setMember(pairs, (key = line.slice(0, match.index)), line.slice(match.index + match[0].length));
    else if (key !== undefined) setMember(pairs, key, [pairs[key], line.trim()].filter(Boolean).join("\n"));
  }
  return pairs;
}

function volumeOf(node: Outline): JsonObject {
  const type = valueOf(node, "Type")?.split(" ")[0] ?? "unknown";
  const details: Record<string, JsonObject> = {
    HostPath: compact({ path: valueOf(node, "Path") }),
    ConfigMap: compact({ name: valueOf(node, "Name") }),
    Secret: compact({ secretName: valueOf(node, "SecretName") }),
    PersistentVolumeClaim: compact({
      claimName: valueOf(node, "ClaimName"),
      readOnly: valueOf(node, "ReadOnly") === "true",
    }),
    NFS: compact({ server: valueOf(node, "Server"), path: valueOf(node, "Path") }),
  };
  const key = /^[A-Z]+$/.test(type) ? type.toLowerCase() : type.charAt(0).toLowerCase() + type.slice(1);
  return { name: node.key ?? node.text, [key]: Object.hasOwn(details, type) ? (details[type] ?? {}) : {} };
}

function eventsOf(node: Outline | undefined): JsonObject[] {
  const events: JsonObject[] = [];
  for (const line of node ? linesBelow(node) : []) {
    const [, type, reason, age, from, rest = ""] =
      /^(Normal|Warning) +(\S+) +(\S+(?: \(x\d+ over \S+\))?) +(\S+(?:, \S+)?) +(.*)$/.exec(line) ?? [];
    const [, container, message = rest] = /^spec\.\w+\{([^}]*)\}: (.*)$/.exec(rest) ?? [];
    const last = events.at(-1);
    if (type) events.push(compact({ type, reason, age, from, container, message }));
    else if (last) last.message = `${String(last.message)}\n${line}`;
  }
  return events;
}

/** `ReplicaSet/web-7d9f8c6b5d`. */
export function ownersOf(controlledBy: string | undefined): JsonObject[] | undefined {
  const [kind, name] = controlledBy?.split("/") ?? [];
  return kind && name ? [{ kind, name, controller: true }] : undefined;
}
