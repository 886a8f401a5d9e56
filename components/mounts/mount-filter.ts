/** A search for a path finds the innermost mount that holds it, on the host or in the container. */
export function mountFilter(query: string | null, paths: (string | null)[]): string | null {
  const holders = paths.filter((path) => path && path.length > 1 && query?.startsWith(`${path.replace(/\/$/, "")}/`));
  return holders.sort((a, b) => (b?.length ?? 0) - (a?.length ?? 0))[0] ?? query;
}
