import { closeSync, openSync, readSync } from "node:fs";
import { Readable } from "node:stream";
import { setImmediate as nextTurn } from "node:timers/promises";
import { constants, createGunzip } from "node:zlib";
import { encodingOf } from "../../input/decode.js";
import { messageOf } from "../../input/input-error.js";
import { UnreadableTranscript } from "../unreadable.js";

const CHUNK_BYTES = 1 << 20;
/** Enough of a file's start to tell its encoding. */
const HEAD_BYTES = 64;
const ZSTD = Buffer.from([0x28, 0xb5, 0x2f, 0xfd]);
/** Four bytes of zstd can stand for 128 kB, so this bounds what is held at once. */
const ZSTD_STEP_BYTES = 4096;

/** Passed from file to file, since a new one for each makes the collector run far more often. */
let spareBuffer: Buffer | undefined;

/** A file's text as UTF-8 without a BOM, unzipped if need be. Each chunk is valid only until the next is asked for. */
export async function* utf8Chunks(file: string): AsyncGenerator<Buffer> {
  const descriptor = openSync(file, "r");
  const buffer = spareBuffer ?? Buffer.allocUnsafe(CHUNK_BYTES);
  spareBuffer = undefined;
  const raw = rawChunks(descriptor, buffer);
  try {
    let [head, chunks] = await peek(raw);
    if (head[0] === 0x1f && head[1] === 0x8b) [head, chunks] = await peek(unzipped(chunks));
    else if (head.subarray(0, 4).equals(ZSTD)) [head, chunks] = await peek(unzstd(chunks));
    const encoding = encodingOf(head);
    if (encoding !== "utf-8") [head, chunks] = await peek(transcoded(chunks, encoding));
    if (head.length === 0) throw new UnreadableTranscript("the file is empty");
    if (head.subarray(0, HEAD_BYTES).includes(0)) throw new UnreadableTranscript("the file is binary");
    let skip = head[0] === 0xef && head[1] === 0xbb && head[2] === 0xbf ? 3 : 0;
    for await (const chunk of chunks) {
      yield chunk.subarray(skip);
      skip = 0;
    }
  } finally {
    // Unzipping reads ahead, and must not read on from a descriptor that is by then another file's.
    await raw.return(undefined);
    closeSync(descriptor);
    spareBuffer = buffer;
  }
}

/** Reads on this thread, as the other cores have files of their own. The event loop gets a turn before each chunk. */
async function* rawChunks(descriptor: number, buffer: Buffer): AsyncGenerator<Buffer> {
  for (;;) {
    await nextTurn();
    const length = readSync(descriptor, buffer);
    if (length === 0) return;
    yield buffer.subarray(0, length);
  }
}

async function peek(source: AsyncGenerator<Buffer>): Promise<[Buffer, AsyncGenerator<Buffer>]> {
  let head: Buffer = Buffer.alloc(0);
  while (head.length < HEAD_BYTES) {
    const next = await source.next();
    if (next.done) break;
    const whole = head.length === 0 && next.value.length >= HEAD_BYTES;
    head = whole ? next.value : Buffer.concat([head, next.value]);
  }
  async function* again(): AsyncGenerator<Buffer> {
    yield head;
    yield* source;
  }
  return [head, again()];
}

async function* unzipped(chunks: AsyncGenerator<Buffer>): AsyncGenerator<Buffer> {
  async function* copies(): AsyncGenerator<Buffer> {
    for await (const chunk of chunks) yield Buffer.from(chunk);
  }
  // A sync flush yields what a cut archive holds, where the default would throw.
  const gunzip = createGunzip({ finishFlush: constants.Z_SYNC_FLUSH, chunkSize: CHUNK_BYTES / 4 });
  const source = Readable.from(copies(), { objectMode: false }).on("error", (error) => gunzip.destroy(error));
  try {
    yield* source.pipe(gunzip);
  } catch (error) {
    const { code, message } = error as NodeJS.ErrnoException;
    throw code?.startsWith("Z_") ? new UnreadableTranscript(`the gzip data is damaged (${message})`) : error;
  } finally {
    source.destroy();
  }
}

/** Never told that the input has ended, so a cut archive yields what it holds. */
async function* unzstd(chunks: AsyncGenerator<Buffer>): AsyncGenerator<Buffer> {
  const { Decompress } = await import("fzstd");
  const blocks: Buffer[] = [];
  const stream = new Decompress((block) => blocks.push(Buffer.from(block)));
  for await (const chunk of chunks) {
    for (let at = 0; at < chunk.length; at += ZSTD_STEP_BYTES) {
      try {
        stream.push(new Uint8Array(chunk.subarray(at, at + ZSTD_STEP_BYTES)));
      } catch (error) {
        throw new UnreadableTranscript(`the zstd data is damaged (${messageOf(error)})`);
      }
      yield* blocks.splice(0);
    }
  }
}

async function* transcoded(chunks: AsyncGenerator<Buffer>, encoding: string): AsyncGenerator<Buffer> {
  const decoder = new TextDecoder(encoding);
  for await (const chunk of chunks) yield Buffer.from(decoder.decode(chunk, { stream: true }));
}
