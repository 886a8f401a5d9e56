/** The link that lets its holder add to a collection. A fragment is never sent to the server, or logged. */
export function addLink(collectionUrl: string, addToken: string): string {
  return `${collectionUrl}#add=${addToken}`;
}

/** Takes a collection's add link, its plain link, or its id. */
export function parseCollectionLink(link: string): { server?: string; id: string; addToken?: string } | null {
  const [, server, id, addToken] =
    /^(?:(https?:\/\/.+)\/c\/)?([a-z0-9]{26})\/?(?:#add=([a-z0-9]+))?$/.exec(link.trim()) ?? [];
  return id ? { server, id, addToken } : null;
}

export const withKey = (url: string, key: string | undefined): string =>
  key ? `${url}${url.includes("#") ? "&" : "#"}key=${key}` : url;
