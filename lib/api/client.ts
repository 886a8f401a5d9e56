import type { Pin } from "@/lib/model/pin";
import { Refusal, REFUSAL_CODES } from "@/lib/model/refusal";
import type { Expiry } from "./expiry";

type Query = Record<string, string | undefined>;

export interface Call {
  method?: "POST" | "PATCH" | "DELETE";
  query?: Query;
  headers?: Query;
  body?: BodyInit;
}

export const present = (values: Query = {}): [string, string][] =>
  Object.entries(values).flatMap(([key, value]) => (value ? [[key, value] as [string, string]] : []));

/** A proxy may hold a request for ever. This is longer than the server gives a job. */
const TIME_LIMIT_MS = 4 * 60_000;
const READ_LIMIT_MS = 60_000;

export function urlOf(base: string, path: string, query?: Query): string {
  const search = new URLSearchParams(present(query)).toString();
  return `${base}/api/${path}${search && `?${search}`}`;
}

export const unreachable = (base: string, isSilent: boolean): Refusal =>
  new Refusal(
    "unavailable",
    `The server${base && ` at ${base}`} ${isSilent ? "does not answer" : "cannot be reached"}. Check that it runs, then try again.`,
  );

/** Calls the HTTP API of the server at `base`, and throws its refusal if it gives one. */
export async function call(base: string, path: string, { method, query, headers, body }: Call = {}): Promise<Response> {
  const controller = new AbortController();
  const timer = setTimeout(() => controller.abort(), method ? TIME_LIMIT_MS : READ_LIMIT_MS);
  const response = await fetch(urlOf(base, path, query), {
    method,
    headers: present(headers),
    body,
    signal: controller.signal,
  })
    .catch(() => Promise.reject(unreachable(base, controller.signal.aborted)))
    .finally(() => clearTimeout(timer));
  return accepted(response);
}

export async function accepted(response: Response): Promise<Response> {
  if (response.ok) return response;
  const problem = (await response.json().catch(() => null)) as { code?: unknown; detail?: unknown } | null;
  const code =
    REFUSAL_CODES.find((known) => known === problem?.code) ?? (response.status === 413 ? "too-large" : "unavailable");
  if (code === "unauthorized")
    throw new Refusal(
      code,
      "This server takes uploads only with its token, and that was missing or wrong. Its operator has it.",
    );
  throw new Refusal(
    code,
    typeof problem?.detail === "string"
      ? problem.detail
      : `The server, or a proxy before it, answered ${`${response.status} ${response.statusText}`.trim()}.`,
  );
}

export async function jsonOf<Answer>(response: Response): Promise<Answer> {
  try {
    return (await response.json()) as Answer;
  } catch {
    throw new Refusal(
      "unavailable",
      "The answer is not Inspectdeck's. A proxy may have put a page of its own in its place, such as one to sign in.",
    );
  }
}

export const callJson = async <Answer>(base: string, path: string, options?: Call): Promise<Answer> =>
  jsonOf(await call(base, path, options));

export const bearer = (token: string | undefined): Query => ({ authorization: token && `Bearer ${token}` });

/** A snapshot that is redacted already, or its ciphertext, which has the rest inside. */
export interface UploadPart {
  file: Blob;
  title?: string;
  note?: string;
  pins?: Pin[];
  capturedAt?: string;
}

export interface UploadOptions {
  expires: Expiry;
  /** The person chose to keep a value that looks secret. */
  keepsSecrets?: boolean;
  isEncrypted?: boolean;
  uploadToken?: string;
  deleteToken?: string;
  collection?: { id: string; addToken: string };
}

/** The request that stores one snapshot, or two as a comparison, as they are. */
export function uploadOf(
  parts: UploadPart[],
  { expires, keepsSecrets, isEncrypted, uploadToken, deleteToken, collection }: UploadOptions,
): [path: string, Call] {
  // In the body, because proxies log queries.
  const body = new FormData();
  for (const [i, { file, title, note, pins, capturedAt }] of parts.entries()) {
    const side = parts.length === 1 ? undefined : ["before", "after"][i];
    const fields = { title, note, pins: pins?.length ? JSON.stringify(pins) : undefined, capturedAt };
    for (const [name, value] of present(fields)) body.append(side ? `${side}.${name}` : name, value);
    body.append(side ?? "file", file, "snapshot.json");
  }
  const path = collection
    ? `v1/collections/${encodeURIComponent(collection.id)}/snapshots`
    : parts.length === 1
      ? "v1/snapshots"
      : "v1/comparisons";
  const query = {
    expires,
    redact: "false",
    ...(isEncrypted ? { encrypted: "true" } : { redacted: String(!keepsSecrets) }),
  };
  return [
    path,
    {
      method: "POST",
      query,
      headers: { ...bearer(uploadToken), "x-add-token": collection?.addToken, "x-delete-token": deleteToken },
      body,
    },
  ];
}
