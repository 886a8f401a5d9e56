import { Refusal } from "@/lib/model/refusal";
import { formatRoughBytes } from "@/lib/model/units";
import type { Upload } from "../jobs/upload";
import { services } from "../services";

/** How many uploads of the largest size may be held in memory at once. */
const MAX_BUFFERED_UPLOADS = 10;

/** Reads a request's body, enforcing the size limit as it arrives, and holds it until `handle` is done. */
export async function withUpload<Result>(
  request: Request,
  handle: (upload: Upload) => Promise<Result>,
): Promise<Result> {
  const shared = services();
  const limit = shared.settings.maxUploadBytes;
  const tooLarge = (): Refusal =>
    new Refusal(
      "too-large",
      `The upload is larger than ${formatRoughBytes(limit)}. Share fewer containers, or raise INSPECTDECK_MAX_UPLOAD_MB.`,
    );
  const declared = Number(request.headers.get("content-length") ?? limit);
  if (declared > limit) throw tooLarge();

  // The system gives a large buffer its memory only as it is written to.
  const buffer = new Uint8Array(declared);
  let size = 0;
  try {
    for await (const chunk of chunksOf(request)) {
      if (size + chunk.length > buffer.length) throw tooLarge();
      buffer.set(chunk, size);
      size += chunk.length;
      shared.bufferedBytes += chunk.length;
      if (shared.bufferedBytes > MAX_BUFFERED_UPLOADS * limit)
        throw new Refusal("unavailable", "The server is busy with other uploads. Try again shortly.");
    }
    return await handle({ contentType: request.headers.get("content-type") ?? "", body: buffer.subarray(0, size) });
  } finally {
    shared.bufferedBytes -= size;
  }
}

async function* chunksOf({ body }: Request): AsyncGenerator<Uint8Array> {
  try {
    yield* body ?? [];
  } catch {
    throw new Refusal("bad-request", "The connection closed before the upload was complete.");
  }
}
