import type { Fields } from "./fields.js";
import type { FormatId } from "./info.js";
import type { TraceWriter } from "./trace-writer.js";

/** One way of writing a transcript. A record is a line of JSONL, an item of a top-level list, or a whole document. */
export interface Format {
  id: FormatId;
  /** Whether this record shows that the file is in this format. */
  recognises(record: Fields): boolean;
  /** Whether this record begins another transcript, in a file that can hold several. */
  begins?(record: Fields): boolean;
  /** `file` is where the records come from, if they come from one. */
  open(trace: TraceWriter, file?: string): RecordReader;
}

export interface RecordReader {
  read(record: Fields): void;
  end?(): void;
  /** What matters of a line, where that is cheaper than parsing it all; otherwise `undefined`. */
  skim?(line: Buffer): unknown;
}

/** A format whose every transcript is one JSON object. */
export function documentFormat(
  id: FormatId,
  recognises: (record: Fields) => boolean,
  read: (document: Fields, trace: TraceWriter, file?: string) => void,
): Format {
  return {
    id,
    recognises,
    begins: recognises,
    open: (trace, file) => ({
      read(record) {
        if (recognises(record)) read(record, trace, file);
      },
    }),
  };
}
