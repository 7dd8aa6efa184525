import { open } from "node:fs/promises";
import { replaceFileFrom } from "../../workspace/replace-file.js";
import { numberedLines } from "./run-reader.js";
import { storageError } from "./run-writer.js";

/** Makes a run's file fit to append to: UTF-8, without its cut line, and ending with a newline. */
export async function repairRun(file: string, cutLine: number | undefined): Promise<void> {
  if (cutLine === undefined && (await isAppendable(file))) return;
  async function* wholeLines(): AsyncGenerator<string> {
    for await (const [number, line] of numberedLines(file)) if (number !== cutLine) yield `${line}\n`;
  }
  try {
    await replaceFileFrom(file, wholeLines());
  } catch (error) {
    throw storageError(file, error);
  }
}

async function isAppendable(file: string): Promise<boolean> {
  const handle = await open(file);
  try {
    const { size } = await handle.stat();
    const head = await handle.read(Buffer.alloc(2), 0, 2, 0);
    const tail = await handle.read(Buffer.alloc(1), 0, 1, size - 1);
    return head.buffer.toString() === '{"' && tail.buffer.toString() === "\n";
  } finally {
    await handle.close();
  }
}
