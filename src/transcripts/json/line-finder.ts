import { closeSync, openSync, readSync, statSync } from "node:fs";
import { LineSplitter } from "./line-splitter.js";

const CHUNK_BYTES = 1 << 20;

export interface LinePlace {
  start: number;
  length: number;
}

/** Looks through a file, apart from its streaming, for lines that hold a text. A pipe can't be, and has none. */
export function findLines(file: string, text: string, found: (line: Buffer, place: LinePlace) => void): void {
  if (!statSync(file).isFile()) return;
  let start = 0;
  const splitter = new LineSplitter((line) => {
    if (line.includes(text)) found(line, { start, length: line.length });
    start += line.length + 1;
  });
  withFile(file, (descriptor) => {
    const chunk = Buffer.allocUnsafe(CHUNK_BYTES);
    for (let position = 0; ; ) {
      const length = readSync(descriptor, chunk, { position });
      if (length === 0) return splitter.end();
      splitter.push(chunk.subarray(0, length));
      position += length;
    }
  });
}

export function lineAt(file: string, { start, length }: LinePlace): Buffer {
  const line = Buffer.alloc(length);
  withFile(file, (descriptor) => readSync(descriptor, line, { position: start }));
  return line;
}

function withFile(file: string, use: (descriptor: number) => void): void {
  const descriptor = openSync(file, "r");
  try {
    use(descriptor);
  } finally {
    closeSync(descriptor);
  }
}
