import { accepted, jsonOf, present, unreachable, urlOf, type Call } from "@/lib/api/client";

const STALL_LIMIT_MS = 30_000;
/** The server reads the whole dump before it answers. */
const WORK_LIMIT_MS = 30_000;
const WORK_MS_PER_BYTE = 0.004;

export interface Upload<Answer> {
  answer: Promise<Answer>;
  /** Once all is sent it does nothing, and the answer still comes, so that the link can be deleted when it exists. */
  cancel: () => void;
}

/** `fetch` cannot say how much of a body has gone. */
export function startUpload<Answer>(
  path: string,
  { method = "POST", query, headers, body }: Call,
  onProgress: (fraction: number) => void,
): Upload<Answer> {
  const request = new XMLHttpRequest();
  let [isSent, timer] = [false, 0];
  const response = new Promise<Response>((resolve, reject) => {
    const allow = (ms: number): void => {
      clearTimeout(timer);
      timer = window.setTimeout(() => {
        reject(unreachable("", true));
        request.abort();
      }, ms);
    };
    request.open(method, urlOf("", path, query));
    for (const [name, value] of present(headers)) request.setRequestHeader(name, value);
    request.upload.onprogress = ({ loaded, total }) => {
      isSent = loaded === total;
      onProgress(loaded / total);
      allow(isSent ? WORK_LIMIT_MS + total * WORK_MS_PER_BYTE : STALL_LIMIT_MS);
    };
    request.onload = () =>
      resolve(new Response(request.responseText || null, { status: request.status, statusText: request.statusText }));
    request.onerror = () => reject(unreachable("", false));
    request.onabort = () => reject(new Error("It was cancelled."));
    request.onloadend = () => clearTimeout(timer);
    allow(STALL_LIMIT_MS);
    request.send(body as XMLHttpRequestBodyInit);
  });
  return {
    answer: response.then(accepted).then((ok) => jsonOf<Answer>(ok)),
    cancel() {
      if (!isSent) request.abort();
    },
  };
}
