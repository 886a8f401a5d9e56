import { Refusal, REFUSAL_CODES } from "@/lib/model/refusal";
import type { Expiry } from "./expiry";
import type { CreatedSnapshot } from "./schemas";

type Query = Record<string, string | undefined>;

export interface Call {
  method?: "POST" | "PATCH" | "DELETE";
  query?: Query;
  headers?: Query;
  body?: BodyInit;
}

const present = (values: Query = {}): [string, string][] =>
  Object.entries(values).flatMap(([key, value]) => (value ? [[key, value] as [string, string]] : []));

/** Calls the HTTP API of the server at `base`, and throws its refusal if it gives one. */
export async function call(base: string, path: string, { method, query, headers, body }: Call = {}): Promise<Response> {
  const search = new URLSearchParams(present(query)).toString();
  let response: Response;
  try {
    response = await fetch(`${base}/api/${path}${search && `?${search}`}`, { method, headers: present(headers), body });
  } catch {
    throw new Refusal(
      "unavailable",
      `The server${base && ` at ${base}`} cannot be reached. Check that it runs, then try again.`,
    );
  }
  if (response.ok) return response;
  const problem = (await response.json().catch(() => null)) as { code?: unknown; detail?: unknown } | null;
  const code =
    REFUSAL_CODES.find((known) => known === problem?.code) ?? (response.status === 413 ? "too-large" : "unavailable");
  throw new Refusal(
    code,
    typeof problem?.detail === "string"
      ? problem.detail
      : `The server answered ${response.status} ${response.statusText}.`,
  );
}

export async function callJson<Answer>(base: string, path: string, options?: Call): Promise<Answer> {
  return (await (await call(base, path, options)).json()) as Answer;
}

export const bearer = (token: string | undefined): Query => ({ authorization: token && `Bearer ${token}` });

export interface UploadOptions {
  expires: Expiry;
  title?: string;
  note?: string;
  capturedAt?: string;
  /** The person chose to keep a value that looks secret. */
  keepsSecrets?: boolean;
  uploadToken?: string;
  collection?: { id: string; addToken: string };
}

/** Uploads an envelope that is redacted already, so the server is asked to keep it as it is. */
export function uploadRedacted(
  base: string,
  envelope: Blob,
  { uploadToken, collection, title, note, keepsSecrets, ...query }: UploadOptions,
): Promise<CreatedSnapshot> {
  // In the body, because proxies log queries.
  const body = new FormData();
  for (const [name, value] of present({ title, note })) body.append(name, value);
  body.append("file", envelope, "snapshot.json");
  return callJson(base, collection ? `v1/collections/${encodeURIComponent(collection.id)}/snapshots` : "v1/snapshots", {
    method: "POST",
    query: { ...query, redact: "false", redacted: String(!keepsSecrets) },
    headers: { ...bearer(uploadToken), "x-add-token": collection?.addToken },
    body,
  });
}
