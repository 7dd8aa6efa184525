import { MAX_PAYLOAD_BYTES } from "../guard/hook.js";

const { readSync, writeSync } = process.getBuiltinModule("node:fs");
const CHUNK_BYTES = 64 * 1024;

/** Node's streams would take longer to set up than all the rest. */
export function readInput(): Buffer {
  const chunks: Buffer[] = [];
  for (let size = 0; size <= MAX_PAYLOAD_BYTES; ) {
    const chunk = Buffer.allocUnsafe(CHUNK_BYTES);
    const length = whenReady(() => readSync(0, chunk));
    if (length === 0) return Buffer.concat(chunks);
    chunks.push(chunk.subarray(0, length));
    size += length;
  }
  throw new Error(`the payload is larger than ${MAX_PAYLOAD_BYTES / 2 ** 20} MB`);
}

export function write(descriptor: number, text: string): void {
  const bytes = Buffer.from(text);
  for (let at = 0; at < bytes.length; ) at += whenReady(() => writeSync(descriptor, bytes, at));
}

/** A parent may hand over a pipe that doesn't block. */
function whenReady(transfer: () => number): number {
  for (;;) {
    try {
      return transfer();
    } catch (error) {
      const { code } = error as NodeJS.ErrnoException;
      if (code === "EOF") return 0;
      if (code !== "EAGAIN") throw error;
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 2);
    }
  }
}
