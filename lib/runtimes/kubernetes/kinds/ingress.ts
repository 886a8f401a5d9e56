import * as z from "zod";
import type { Link } from "@/lib/model/resource";
import { valueOf, type Outline } from "@/lib/parse/outline";
import { unique } from "@/lib/util/group";
import type { JsonObject } from "@/lib/util/json";
import { list, object, scalar, text } from "../../common/fields";
import { compact, integerOf } from "../describe/fields";
import { defineKind, otherObject } from "./kind";

/** `serviceName` and `servicePort` are the beta versions' spelling. */
const backend = object({
  service: object({ name: text, port: object({ name: text, number: scalar }) }),
  serviceName: text,
  servicePort: scalar,
});
const rule = z.object({ host: text, http: object({ paths: list(z.object({ backend })) }) });

export const ingress = defineKind({
  name: "Ingress",
  described: { line: /^Default backend:/m, read: describedIngress },
  schema: { spec: object({ defaultBackend: backend, backend, rules: list(rule) }) },
  read({ spec }, base) {
    const linkTo = (to: z.infer<typeof backend>, at: string): Link[] => {
      const name = to?.service?.name ?? to?.serviceName;
      const port = String(to?.service?.port?.number ?? to?.service?.port?.name ?? to?.servicePort ?? "");
      // To AWS's load balancer controller, this port means that the name is an action's and no Service's.
      const isService = name && port !== "use-annotation";
      return isService ? [{ type: "routes-to", kind: "Service", namespace: base.namespace, name, port, at }] : [];
    };
    const rules = spec?.rules ?? [];
    return otherObject(base, {
      summary: () => [unique(rules.map(({ host }) => host || "any host")).join(", ")],
      links: () => [
        ...rules.flatMap(({ http }, i) =>
          (http?.paths ?? []).flatMap((path, j) => linkTo(path.backend, `/0/spec/rules/${i}/http/paths/${j}/backend`)),
        ),
        ...linkTo(spec?.defaultBackend, "/0/spec/defaultBackend"),
        ...linkTo(spec?.backend, "/0/spec/backend"),
      ],
    });
  },
});

/** `web:80 (10.0.0.7:8000)`. An older kubectl prints `default-http-backend` where there is none. */
function backendIn(line: string | undefined): JsonObject | undefined {
  const [, name, port] = /(?:^|\s)([a-z][a-z\d-]*):([\w-]+)(?: \(|$)/.exec(line ?? "") ?? [];
  if (!name || !port || name === "default-http-backend") return undefined;
  return { service: { name, port: integerOf(port) ? { number: Number(port) } : { name: port } } };
}

/** In the table of rules a host stands on a line of its own, above its paths. */
function describedIngress(root: Outline, lines: string[]): JsonObject {
  const rules: { host: string; paths: JsonObject[] }[] = [];
  for (const line of lines.slice(lines.indexOf("Rules:") + 3)) {
    if (/^\S/.test(line)) break;
    const backend = backendIn(line);
    if (backend) rules.at(-1)?.paths.push(compact({ path: /^\s+(\/\S*)/.exec(line)?.[1], backend }));
    else if (/^ +\S+$/.test(line)) rules.push({ host: line.trim().replace(/^\*$/, ""), paths: [] });
  }
  return {
    spec: compact({
      defaultBackend: backendIn(valueOf(root, "Default backend")),
      rules: rules.map(({ host, paths }) => ({ host, http: { paths } })),
    }),
  };
}
