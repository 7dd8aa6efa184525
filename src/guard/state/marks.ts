import { statSync } from "node:fs";
import { join } from "node:path";
import type { Mark, Timeline } from "../../behavior/rulebook/timeline.js";
import { nameFor, put, readRecord } from "./folder.js";

/** No step is recorded in less than a byte, so a fraction of one orders what happens within a call. */
const TICK = 1e-5;

/** What rules remember of a session: a file for each fact, so parallel hooks lose none. Time is the length of its steps. */
export class StoredMarks implements Timeline {
  private readonly known = new Map<string, Mark | undefined>();
  private time: number | undefined;

  constructor(
    private readonly folder: string,
    private readonly steps: string,
    private readonly starts: readonly [number, number],
  ) {}

  get(fact: string): Mark | undefined {
    if (!this.known.has(fact)) this.known.set(fact, readRecord<Mark>(`${this.folder}/${nameFor(fact)}`));
    return this.known.get(fact);
  }

  set(fact: string, mark: Mark): void {
    this.known.set(fact, mark);
    put(join(this.folder, nameFor(fact)), JSON.stringify(mark));
  }

  now(): number {
    this.time ??= this.lengthOfSteps();
    this.time += TICK;
    return this.time;
  }

  requestStarts(): readonly [number, number] {
    return this.starts;
  }

  private lengthOfSteps(): number {
    try {
      return statSync(this.steps).size;
    } catch {
      return 0;
    }
  }
}
