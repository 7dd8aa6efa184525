import { type Fields, isFields } from "./fields.js";
import type { Format, RecordReader } from "./format.js";
import { FORMATS } from "./formats/formats.js";
import type { TranscriptListener } from "./info.js";
import type { RecordListener } from "./json/record-parser.js";
import { LookAlikeCheck } from "./look-alike.js";
import { TraceWriter } from "./trace-writer.js";
import { UnreadableTranscript } from "./unreadable.js";

const MAX_UNRECOGNISED_RECORDS = 1000;
const MAX_LISTED_LINES = 10;

interface Open {
  format: Format;
  trace: TraceWriter;
  reader: RecordReader;
  check: LookAlikeCheck;
}

/** Recognises a file's format from its records, and hands them to that format's reader. */
export class Dispatcher implements RecordListener {
  private open: Open | undefined;
  /** What came before the format was known, to be done once it is. */
  private readonly early: Array<(open: Open) => void> = [];
  /** Why the file is refused, if no format is recognised. */
  private fault = "it is not JSON";
  /** Why one of its transcripts was left out. */
  private refusal: string | undefined;
  private cutDocument = false;
  private transcripts = 0;

  constructor(
    private readonly listener: TranscriptListener,
    private readonly file?: string,
  ) {}

  value(value: unknown): void {
    this.fault = "it is JSON, but in no known transcript format";
    if (isFields(value)) this.record(value);
    else if (Array.isArray(value)) for (const item of value) if (isFields(item)) this.record(item);
  }

  damaged(line: number, lost: boolean): void {
    this.whenOpen(({ trace }) => {
      const { damaged } = trace.info;
      if (++damaged.count <= MAX_LISTED_LINES) damaged.lines.push(line);
      if (lost) trace.gapEverywhere();
    });
  }

  cut(rest: unknown): void {
    this.cutDocument = rest !== undefined;
    if (rest === undefined) this.fault = "it is not valid JSON";
    else this.value(rest);
    if (this.open !== undefined) this.open.trace.info.cutShort = true;
  }

  skim(line: Buffer): unknown {
    return this.open?.reader.skim?.(line);
  }

  end(): void {
    if (this.open === undefined) throw new UnreadableTranscript(this.fault);
    this.close(this.open, true);
    if (this.refusal !== undefined) throw new UnreadableTranscript(this.refusal);
    if (this.transcripts === 0) throw new UnreadableTranscript("it holds no conversation");
  }

  private record(record: Fields): void {
    if (this.open === undefined) {
      const format = FORMATS.find((candidate) => candidate.recognises(record));
      if (format === undefined) {
        this.whenOpen((open) => read(open, record));
        return;
      }
      this.open = this.begin(format);
      for (const replay of this.early.splice(0)) replay(this.open);
    } else if (this.open.format.begins?.(record)) {
      this.close(this.open, false);
      this.open = this.begin(this.open.format);
    }
    read(this.open, record);
  }

  private whenOpen(action: (open: Open) => void): void {
    if (this.open !== undefined) action(this.open);
    else if (this.early.push(action) > MAX_UNRECOGNISED_RECORDS) throw new UnreadableTranscript(this.fault);
  }

  private begin(format: Format): Open {
    this.listener.begin?.(format.id);
    const check = new LookAlikeCheck();
    const trace = new TraceWriter(format.id, {
      event: (event) => {
        check.event(event);
        this.listener.event(event);
      },
      end: (info) => this.listener.end(info),
    });
    return { format, trace, check, reader: format.open(trace, this.file) };
  }

  private close({ format, reader, trace, check }: Open, isLast: boolean): void {
    reader.end?.();
    trace.releaseHeld();
    const loss = trace.isExact ? undefined : check.loss();
    if (loss !== undefined)
      this.refusal ??= `it looks like ${format.id}, but ${loss} can't be read as that; convert it to ATIF`;
    if (!trace.hasConversation || loss !== undefined) return;
    this.transcripts++;
    if (!isLast || this.transcripts > 1) trace.info.part ??= trace.info.sessionId ?? String(this.transcripts);
    // The words that a cut document ends on may have been followed by a call.
    trace.end(isLast && this.cutDocument ? "interrupted" : undefined);
  }
}

function read({ reader, check }: Open, record: Fields): void {
  check.record(record);
  reader.read(record);
}
