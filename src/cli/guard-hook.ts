// The entry of a bundle of its own, which `guard-loader.ts` starts.
import { readSync, writeSync } from "node:fs";
import type { Script } from "node:vm";
import { HOOKED_CLIS } from "../guard/clis/all.js";
import { MAX_PAYLOAD_BYTES } from "../guard/payload.js";
import { respond } from "../guard/respond.js";
import { decodeText } from "../input/decode.js";
import type { ImportModule } from "../rules/load-detectors.js";

export async function keepCompiled(script: Script, file: string): Promise<void> {
  (await import("../guard/state/compiled.js")).keepCompiled(script, file);
}

const CHUNK_BYTES = 64 * 1024;

export async function runHook(
  [name, ...flags]: readonly string[],
  state: string,
  build: string,
  importModule: ImportModule,
): Promise<void> {
  const cli = HOOKED_CLIS.find((it) => it.name === name);
  if (cli === undefined) throw new Error(`there is no hook for ${name}`);
  const answer = await respond(cli, readInput, {
    state,
    build,
    importModule,
    observing: flags.includes("--observe"),
    afterwards: flags.includes("--after"),
    warn: (text) => write(2, `${text}\n`),
  });
  if (answer) write(1, `${JSON.stringify(answer)}\n`);
}

/** Node's streams would take longer to set up than all the rest. */
function readInput(): string {
  const chunks: Buffer[] = [];
  for (let size = 0; size <= MAX_PAYLOAD_BYTES; ) {
    const chunk = Buffer.allocUnsafe(CHUNK_BYTES);
    const length = whenReady(() => readSync(0, chunk));
    if (length === 0) return decodeText(Buffer.concat(chunks));
    chunks.push(chunk.subarray(0, length));
    size += length;
  }
  throw new Error(`the payload is larger than ${MAX_PAYLOAD_BYTES / 2 ** 20} MB`);
}

function write(descriptor: number, text: string): void {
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
