import { Gunzip, Inflate, Unzip, type AsyncFlateStreamHandler, type UnzipDecoder } from "fflate";
import { createTarDecoder } from "modern-tar";
import { Refusal, type Note } from "@/lib/model/refusal";
import { EntryCollector, type Entry, type Intake } from "./entry";
import { chunksOfStream, concat } from "./streams";

type Chunks = AsyncIterable<Uint8Array>;

/** Deflate can grow a thousandfold, so it is fed this much at a time and the budget is checked in between. */
const SLICE = 16 * 1024;

/** The record that ends a zip, and how far from the end a comment can put it. */
const ZIP_END = "PK\x05\x06";
const ZIP_END_BYTES = 65_557;

function noteDamage(error: unknown, kind: string, note: Note): void {
  if (error instanceof Refusal) throw error;
  note("truncated", `The ${kind} is cut short or damaged. What came before the fault was read.`);
}

/** Feeds a decoder, and hands on what it has put into `output` after each slice. */
async function* decoded<Item>(
  chunks: Chunks,
  decoder: Gunzip | Unzip,
  output: Item[],
  kind: string,
  note: Note,
): AsyncGenerator<Item> {
  try {
    for await (const chunk of chunks) {
      for (let offset = 0; offset < chunk.length; offset += SLICE) {
        decoder.push(chunk.subarray(offset, offset + SLICE));
        yield* output.splice(0);
      }
    }
    decoder.push(new Uint8Array(), true);
  } catch (error) {
    noteDamage(error, kind, note);
  }
  yield* output;
}

export function gunzip(chunks: Chunks, note: Note): Chunks {
  const output: Uint8Array[] = [];
  return decoded(chunks, new Gunzip((chunk) => output.push(chunk)), output, "gzip file", note);
}

export async function* untar(chunks: Chunks, intake: Intake, note: Note): AsyncGenerator<Entry> {
  const iterator = chunks[Symbol.asyncIterator]();
  let isHandingOn = false;
  const input = new ReadableStream<Uint8Array>({
    async pull(controller) {
      const next = await iterator.next();
      if (next.done) {
        // The decoder throws away the entries that it holds when it sees a cut, so the end waits until those are taken.
        do await new Promise((resolve) => setTimeout(resolve));
        while (isHandingOn);
        return controller.close();
      }
      // Counted here, because the decoder takes in long names and padding without ever showing them as entries.
      intake.budget.skip(next.value.length);
      controller.enqueue(next.value);
    },
    cancel: async () => void (await iterator.return?.()),
  });
  let collector: EntryCollector | undefined;
  try {
    for await (const { header, body } of chunksOfStream(input.pipeThrough(createTarDecoder({ strict: true })))) {
      collector = new EntryCollector(header.name, true, intake);
      for await (const chunk of header.size > 0 ? chunksOfStream(body) : []) {
        intake.budget.skip(-chunk.length);
        collector.write(chunk);
      }
      const entry = header.type === "file" ? collector.end() : undefined;
      collector = undefined;
      isHandingOn = true;
      if (entry) yield entry;
      isHandingOn = false;
    }
  } catch (error) {
    noteDamage(error, "tar archive", note);
    const cut = collector?.end();
    if (cut) yield cut;
  } finally {
    isHandingOn = false;
  }
}

export async function* unzip(chunks: Chunks, intake: Intake, note: Note): AsyncGenerator<Entry> {
  const entries: Entry[] = [];
  let collector: EntryCollector | undefined;

  // fflate keeps the data of an entry that is not started, so every entry is, and this decoder drops what is unneeded.
  class Deflated implements UnzipDecoder {
    static compression = 8;
    ondata: AsyncFlateStreamHandler = () => undefined;
    private readonly inflate = new Inflate((data, final) => this.ondata(null, data, final));
    push(data: Uint8Array<ArrayBuffer>, final: boolean): void {
      if (collector?.isSkipped) this.ondata(null, data, final);
      else this.inflate.push(data, final);
    }
  }

  const stream = new Unzip((file) => {
    const own = (collector = new EntryCollector(file.name, true, intake));
    file.ondata = (error, data, final) => {
      if (error) throw error;
      own.write(data);
      const entry = final && !file.name.endsWith("/") ? own.end() : undefined;
      if (final) collector = undefined;
      if (entry) entries.push(entry);
    };
    file.start();
  });
  stream.register(Deflated);
  let tail: Uint8Array = new Uint8Array();
  async function* watched(): Chunks {
    for await (const chunk of chunks) {
      tail = concat([tail, chunk.subarray(-ZIP_END_BYTES)]).subarray(-ZIP_END_BYTES);
      yield chunk;
    }
    // fflate sees no fault in a zip that is cut between two entries.
    if (!new TextDecoder("latin1").decode(tail).includes(ZIP_END)) throw new Error("The directory is missing.");
  }
  yield* decoded(watched(), stream, entries, "zip archive", note);
  const cut = collector?.end();
  if (cut) yield cut;
}
