import type { Container } from "@/lib/model/container";
import type { Ref } from "@/lib/model/source";
import { valueAt, type JsonObject } from "@/lib/util/json";

type Refs = Container["at"];

const OWN_PATHS = {
  memory: "resources/limits/memory",
  cpus: "resources/limits/cpu",
  memoryRequest: "resources/requests/memory",
  cpuRequest: "resources/requests/cpu",
  workingDir: "workingDir",
  tty: "tty",
  stdinOpen: "stdin",
  privileged: "securityContext/privileged",
  readOnlyRoot: "securityContext/readOnlyRootFilesystem",
  noNewPrivileges: "securityContext/allowPrivilegeEscalation",
  capAdd: "securityContext/capabilities/add",
  capDrop: "securityContext/capabilities/drop",
  livenessProbe: "livenessProbe",
  readinessProbe: "readinessProbe",
  startupProbe: "startupProbe",
};
const POD_PATHS = {
  node: "nodeName",
  hostname: "hostname",
  stopTimeout: "terminationGracePeriodSeconds",
  networkMode: "hostNetwork",
  pidMode: "hostPID",
  ipcMode: "hostIPC",
  usernsMode: "hostUsers",
  extraHosts: "hostAliases",
};
/** The container's own, or else the Pod's. */
const INHERITED_PATHS = {
  restartPolicy: ["restartPolicy"],
  user: ["securityContext", "runAsUser"],
  seccomp: ["securityContext", "seccompProfile"],
  appArmor: ["securityContext", "appArmorProfile"],
};

const INHERITED = Object.entries(INHERITED_PATHS);

const MAX_SHARED = 500;
const shared = new Map<string, Refs>();

/** Where each setting stands, and then `others`. Thousands of containers have the same few answers, and share them. */
export function refsOf(spec: object | undefined, specAt: Ref, others: Refs): Refs {
  if (!spec) return others;
  const owners = INHERITED.map(([, path]) => (valueAt(spec as JsonObject, ...path) === undefined ? "/0/spec" : specAt));
  const key = specAt + owners.join() + JSON.stringify(others);
  const known = shared.get(key);
  if (known) return known;
  const refs = {
    ...(Object.fromEntries([
      ...Object.entries(OWN_PATHS).map(([name, path]) => [name, `${specAt}/${path}`]),
      ...Object.entries(POD_PATHS).map(([name, path]) => [name, `/0/spec/${path}`]),
      ...INHERITED.map(([name, path], i) => [name, [owners[i], ...path].join("/")]),
    ]) as Refs),
    ...others,
  };
  if (shared.size === MAX_SHARED) shared.clear();
  shared.set(key, Object.freeze(refs));
  return refs;
}
