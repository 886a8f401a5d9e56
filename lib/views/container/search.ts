import type { Container } from "@/lib/model/container";
import { parseArgs } from "@/lib/graph/args";

/**
 * Where a text occurs in a container's mounts, env, arguments or labels, such as "env DB_HOST". Only names are
 * given, so that the answer needs no masking.
 */
export function placeOfMatch({ mounts, env, command, labels }: Container, query: string): string | null {
  const needle = query.toLowerCase();
  const has = (...texts: (string | null | undefined)[]): boolean =>
    texts.some((text) => text?.toLowerCase().includes(needle));
  const mount = mounts?.find(({ source, destination, name }) => has(source, destination, name));
  if (mount) return `mount ${mount.destination}`;
  const variable = env?.find(({ name, value, from }) => has(`${name}=${value ?? ""}`, from));
  if (variable) return `env ${variable.name}`;
  if (command && has(command.argv.join(" "))) {
    const flag = parseArgs(command).find(
      ({ kind, name, value }) => kind === "flag" && name.startsWith("--") && has(`${name}=${value ?? ""}`),
    );
    return flag ? `flag ${flag.name}` : "command";
  }
  const label = labels?.find(({ name, value }) => has(`${name}=${value}`));
  return label ? `label ${label.name}` : null;
}
