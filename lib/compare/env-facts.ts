import { injectedServices } from "@/lib/graph/services/injected";
import type { Container, EnvVar } from "@/lib/model/container";
import type { Fact } from "./fact";

export function envFacts(container: Container): Fact[] {
  const { id, env, envFrom, workload, networks, settings, traits } = container;
  const services = injectedServices(env ?? []);
  const claimed = new Set(services.flatMap(({ variables }) => variables));
  const own =
    workload?.kind === "pod"
      ? [workload.pod, workload.uid, ...(networks?.flatMap(({ addresses }) => addresses) ?? [])]
      : [];

  const late = traits.isDeclaration ? lateNames(env ?? []) : undefined;

  const variables = [...new Map(env?.map((variable) => [variable.name, variable])).values()].map(
    ({ name, value, from, at }): Fact => {
      const fact: Fact = {
        section: "env",
        key: name,
        value: value ?? (from ? `(from ${from})` : "(no value)"),
        ofService: claimed.has(name),
        at,
      };
      if (name === "HOSTNAME" && [settings.hostname, id?.slice(0, 12), ...own].includes(value ?? "")) {
        return { ...fact, meaning: "host name", generated: true, reason: "The engine sets it to the host name." };
      }
      if (/^ECS_(CONTAINER_METADATA_URI(_V4)?|AGENT_URI)$|^AWS_CONTAINER_CREDENTIALS_RELATIVE_URI$/.test(name)) {
        return { ...fact, meaning: "", generated: true, reason: "ECS makes it from the task's id." };
      }
      if (traits.ownVariables?.includes(name) || traits.fallbackVariables?.includes(name))
        return { ...fact, generated: true, reason: `${traits.engine} sets it by itself.` };
      const isOwn = value !== null && own.includes(value);
      return {
        ...fact,
        meaning: {
          value: from ? null : isOwn ? "the Pod's own" : fact.value,
          "?late": late?.get(name) ?? null,
          "?from": traits.isDeclaration ? (from ?? "") : null,
        },
        reason: "It is the Pod's own name, id or address.",
      };
    },
  );
  return [
    ...variables,
    ...envFrom.map(({ from, at }): Fact => ({ section: "env", key: `all of ${from}`, value: "(imported)", at })),
    ...(envFrom.length > 1 ? [importOrderFact(envFrom)] : []),
    ...services.map(({ name, host, ports, variables, at }): Fact => {
      const value = `${host} ${ports.map(({ port, protocol, name }) => `${port}/${protocol}${name ? ` (${name})` : ""}`).join(", ")}`;
      return { section: "services", key: name, value, meaning: `${value} ${variables.length}`, at: at[0] };
    }),
  ];
}

/** Of two sources with the same key, the later wins. */
function importOrderFact(envFrom: Container["envFrom"]): Fact {
  const sources = envFrom.map(({ from }) => from);
  return {
    section: "env",
    key: "order of imports",
    value: sources.join("\n"),
    meaning: { [`?order of ${sources.toSorted().join()}`]: sources.join() },
    generated: true,
    reason: "It follows from the sources that were added or removed.",
    at: envFrom[0]?.at,
  };
}

/** For each variable of a Pod, the names in its `$(NAME)` that are set only below it, too late to be filled in. */
function lateNames(env: EnvVar[]): Map<string, string> {
  const all = new Set(env.map(({ name }) => name));
  const late = new Map<string, string>();
  for (const { name, value } of env) {
    const used = [...(value ?? "").matchAll(/\$\(([\w.-]{1,200})\)/g)].map(([, other = ""]) => other);
    late.set(name, used.filter((other) => all.has(other) && !late.has(other)).join());
  }
  return late;
}
