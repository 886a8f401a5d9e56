import { Refusal } from "@/lib/model/refusal";
import { formatRoughBytes } from "@/lib/util/units";
import type { Upload } from "../jobs/upload";
import { services } from "../services";

// In multiples of the upload limit: what may be held in memory at once, and the further room that only small uploads
// may use, so that large ones cannot shut them out.
const ROOM = 10;
const ROOM_FOR_SMALL = 2;
const SMALL = 1 / 16;
const MAX_SILENCE_MS = 20_000;

/** Reads a request's body, enforcing the limits as it arrives, and holds it until `handle` is done. */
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
  const declared = Number(request.headers.get("content-length") ?? NaN);
  if (declared > limit) throw tooLarge();

  // The system gives a large buffer its memory only as it is written to.
  const buffer = new Uint8Array(declared >= 0 ? declared : limit);
  let size = 0;
  try {
    for await (const chunk of chunksOf(request)) {
      if (size + chunk.length > buffer.length) throw tooLarge();
      buffer.set(chunk, size);
      size += chunk.length;
      shared.bufferedBytes += chunk.length;
      const isSmall = (declared || size) <= SMALL * limit;
      if (shared.bufferedBytes > (ROOM + (isSmall ? ROOM_FOR_SMALL : 0)) * limit)
        throw new Refusal("unavailable", "The server is busy with other uploads. Try again shortly.");
    }
    return await handle({ contentType: request.headers.get("content-type") ?? "", body: buffer.subarray(0, size) });
  } finally {
    shared.bufferedBytes -= size;
  }
}

async function* chunksOf({ body }: Request): AsyncGenerator<Uint8Array> {
  const reader = body?.getReader();
  while (reader) {
    const { done, value } = await nextOf(reader);
    if (done) return;
    yield value;
  }
}

function nextOf(reader: ReadableStreamDefaultReader<Uint8Array>): Promise<ReadableStreamReadResult<Uint8Array>> {
  return new Promise((resolve, reject) => {
    const refuse = (message: string): void => reject(new Refusal("bad-request", message));
    const timer = setTimeout(
      refuse,
      MAX_SILENCE_MS,
      `The upload stalled for ${MAX_SILENCE_MS / 1000} s. Send it again.`,
    );
    void reader
      .read()
      .then(resolve, () => refuse("The connection closed before the upload was complete."))
      .finally(() => clearTimeout(timer));
  });
}
