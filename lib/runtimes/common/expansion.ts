const REFERENCE_OR_ESCAPE = /\$\$|\$\(([\w.-]{1,200})\)/g;
/** References can nest, and would then grow without bound. */
const MAX_ADDED = 1_000_000;

export const namesReferredTo = (text: string): string[] =>
  text.includes("$(") ? [...text.matchAll(REFERENCE_OR_ESCAPE)].flatMap(([, name]) => name ?? []) : [];

/** Fills in `$(NAME)` as the kubelet does, from the variables that `known` holds at the time. */
export function expander(known: Pick<Map<string, string | null>, "get">): (text: string) => string {
  let added = 0;
  return (text) =>
    text.replace(REFERENCE_OR_ESCAPE, (match, name: string | undefined) => {
      const value = name === undefined ? "$" : (known.get(name) ?? match);
      return (added += value.length) > MAX_ADDED ? match : value;
    });
}
