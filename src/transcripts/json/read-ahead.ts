import type { RecordListener } from "./record-parser.js";

/** These go on at once, as a reader can skim only when it has seen how its file begins. */
const OPENING_VALUES = 8;

/** Holds values until `flush`, so that parsing and reading each keep the processor's caches for a stretch. */
export class ReadAhead implements RecordListener {
  private readonly held: unknown[] = [];
  private values = 0;

  constructor(private readonly listener: RecordListener) {}

  value(value: unknown): void {
    if (this.values++ < OPENING_VALUES) this.listener.value(value);
    else this.held.push(value);
  }

  damaged(line: number, lost: boolean): void {
    this.flush();
    this.listener.damaged(line, lost);
  }

  cut(rest: unknown): void {
    this.flush();
    this.listener.cut(rest);
  }

  skim(line: Buffer): unknown {
    return this.listener.skim(line);
  }

  flush(): void {
    for (const value of this.held.splice(0)) this.listener.value(value);
  }
}
