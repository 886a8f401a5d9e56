/** A snapshot, or one container of it. */
export interface Selection {
  id: string;
  key?: string;
}

export function comparePath(before: Selection, after: Selection): string {
  const params = Object.entries({ a: before.id, ac: before.key, b: after.id, bc: after.key });
  return `/compare?${params.flatMap(([name, value]) => (value === undefined ? [] : `${name}=${value}`)).join("&")}`;
}

export const MAX_MATRIX_COLUMNS = 20;

export const matrixPath = (refs: Required<Selection>[]): string =>
  `/matrix?of=${refs.map(({ id, key }) => `${id}:${key}`).join(",")}`;
