import type { Container } from "@/lib/model/container";

const REFERENCE_OR_ESCAPE = /\$\$|\$\(([\w.-]{1,200})\)/g;
/** References can nest, and would then grow without bound. */
const MAX_ADDED = 1_000_000;

export const hasReference = (text: string): boolean => /\$\([A-Z_][A-Z\d_]{0,200}\)/.test(text);

/** A Pod's container as the kubelet hands it to the runtime: `$(NAME)` filled in from the variables above it. */
export function withExpandedVariables(container: Container): Container {
  const known = new Map<string, string | null>();
  let added = 0;
  const expand = (text: string): string =>
    text.replace(REFERENCE_OR_ESCAPE, (match, name: string | undefined) => {
      const value = name === undefined ? "$" : (known.get(name) ?? match);
      return (added += value.length) > MAX_ADDED ? match : value;
    });
  const env = container.env?.map((variable) => {
    const value = variable.value && expand(variable.value);
    known.set(variable.name, value);
    return { ...variable, value };
  });
  const { command } = container;
  return { ...container, env: env ?? null, command: command && { ...command, argv: command.argv.map(expand) } };
}
