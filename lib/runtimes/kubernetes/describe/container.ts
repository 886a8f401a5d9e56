import { childOf, entriesOf, linesBelow, valueOf, wholeValue, type Outline } from "@/lib/parse/outline";
import type { JsonObject } from "@/lib/util/json";
import { compact, integerOf, mapIn, timeOf } from "./fields";
import { UNNAMED } from "./lines";

const nameOf = ({ key, text }: Outline): string => (key === UNNAMED ? "" : (key ?? text));

export function containerSpec(node: Outline): JsonObject {
  const words = (key: string): string[] | undefined => {
    const list = childOf(node, key);
    return list && linesBelow(list);
  };
  const probe = (key: string): JsonObject | undefined => {
    const line = childOf(node, key);
    return line && { described: wholeValue(line) };
  };
  const command = withWholeScript([], words("Command"));
  return compact({
    name: nameOf(node),
    image: valueOf(node, "Image"),
    command,
    args: withWholeScript(command ?? [], words("Args")),
    ports: (childOf(node, "Port") ?? childOf(node, "Ports")) && portsOf(node),
    resources: compact({ limits: mapIn(childOf(node, "Limits")), requests: mapIn(childOf(node, "Requests")) }),
    livenessProbe: probe("Liveness"),
    readinessProbe: probe("Readiness"),
    startupProbe: probe("Startup"),
    envFrom: entriesOf(childOf(node, "Environment Variables from")).map(envSourceOf),
    env: childOf(node, "Environment") && entriesOf(childOf(node, "Environment")).map(variableOf),
    volumeMounts: childOf(node, "Mounts") && entriesOf(childOf(node, "Mounts")).flatMap(mountOf),
  });
}

/** A description puts each word on a line, and each line of a word too. What follows `sh -c` is taken for one script. */
function withWholeScript(before: string[], lines: string[] | undefined): string[] | undefined {
  if (!lines) return undefined;
  const words = [...before, ...lines];
  const shell = words.findIndex((word) => /(^|\/)(ba|a|da|z|k)?sh$/.test(word));
  const flag = words.findIndex((word, i) => i > shell && /^-[a-z]*c[a-z]*$/.test(word));
  const start = flag + (words[flag + 1] === "--" ? 2 : 1) - before.length;
  if (shell === -1 || flag === -1 || flag - shell > 4 || start < 0 || lines.length - start < 2) return lines;
  return [...lines.slice(0, start), lines.slice(start).join("\n")];
}

export function containerStatus(node: Outline): JsonObject[] {
  const state = stateOf(childOf(node, "State"));
  const lastState = stateOf(childOf(node, "Last State"));
  if (!state && !lastState) return [];
  const ready = valueOf(node, "Ready");
  return [
    compact({
      name: nameOf(node),
      containerID: valueOf(node, "Container ID"),
      imageID: valueOf(node, "Image ID"),
      state,
      lastState,
      ready: ready === undefined ? undefined : ready === "True",
      restartCount: integerOf(valueOf(node, "Restart Count")),
    }),
  ];
}

function stateOf(node: Outline | undefined): JsonObject | undefined {
  if (!node || !/^(Running|Waiting|Terminated)$/.test(node.value)) return undefined;
  const message = childOf(node, "Message");
  const fields = compact({
    reason: valueOf(node, "Reason"),
    message: message && wholeValue(message),
    exitCode: integerOf(valueOf(node, "Exit Code")),
    startedAt: timeOf(valueOf(node, "Started")),
    finishedAt: timeOf(valueOf(node, "Finished")),
  });
  return { [node.value.toLowerCase()]: fields };
}

function portsOf(node: Outline): JsonObject[] {
  const listed = (key: string): string[] => (valueOf(node, key) ?? valueOf(node, `${key}s`) ?? "").split(", ");
  const hostPorts = listed("Host Port");
  return listed("Port").flatMap((port, i) => {
    const [, number, protocol, name] = /^(\d{1,5})\/(\w+)(?: \((.*)\))?$/.exec(port) ?? [];
    return number
      ? [
          compact({
            containerPort: Number(number),
            protocol,
            name,
            hostPort: parseInt(hostPorts[i] ?? "") || undefined,
          }),
        ]
      : [];
  });
}

function variableOf(node: Outline): JsonObject {
  const name = node.key ?? node.text;
  const [, key = "", kind, owner = ""] =
    /^<set to the key '([^']*)' (?:in|of) (secret|config map) '([^']*)'>/.exec(node.value) ?? [];
  if (kind)
    return {
      name,
      valueFrom: {
        [kind === "secret" ? "secretKeyRef" : "configMapKeyRef"]: { name: owner, key, ...optionalIn(node.value) },
      },
    };
  const fieldPath = /\(v1:([^()]*)\)$/.exec(node.value)?.[1];
  if (fieldPath) return { name, valueFrom: { fieldRef: { fieldPath } } };
  const resource = /\(((?:limits|requests)\.[\w-]+)\)$/.exec(node.value)?.[1];
  return resource ? { name, valueFrom: { resourceFieldRef: { resource } } } : { name, value: wholeValue(node) };
}

function envSourceOf({ text }: Outline): JsonObject {
  const [name = "", kind] = text.split(/\s+/);
  return compact({
    [kind === "Secret" ? "secretRef" : "configMapRef"]: { name, ...optionalIn(text) },
    prefix: /with prefix '([^']*)'/.exec(text)?.[1],
  });
}

function mountOf({ text }: Outline): JsonObject[] {
  const [, mountPath, name, mode, subPath] =
    /^(.{1,4096}) from (\S{1,253}) \((r[ow])(?:,path="(.*)")?\)$/.exec(text) ?? [];
  return mountPath ? [compact({ mountPath, name, readOnly: mode === "ro", subPath })] : [];
}

const optionalIn = (text: string): JsonObject => (/Optional:\s+true/.test(text) ? { optional: true } : {});
