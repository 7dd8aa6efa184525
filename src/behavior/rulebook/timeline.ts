/** When something last happened. Times are only compared. */
export interface Mark {
  at: number;
  call?: number;
  text?: string;
}

/** All that rules remember of a session. It is looked up by name, so a hook can keep it on disk at a flat cost. */
export interface Timeline {
  get(fact: string): Mark | undefined;
  set(fact: string, mark: Mark): void;
  /** Later than every time that it has given. */
  now(): number;
  /** When the request under way began, and the one before it. */
  requestStarts(): readonly [current: number, previous: number];
}

export class MemoryTimeline implements Timeline {
  private readonly marks = new Map<string, Mark>();
  private time = 0;
  private starts: [number, number] = [0, 0];

  /** With `base`, it is a draft over that one, for a call that has not run. */
  constructor(private readonly base?: Timeline) {}

  get(fact: string): Mark | undefined {
    return this.marks.get(fact) ?? this.base?.get(fact);
  }

  set(fact: string, mark: Mark): void {
    this.marks.set(fact, mark);
  }

  now(): number {
    return this.base?.now() ?? ++this.time;
  }

  requestStarts(): readonly [number, number] {
    return this.base?.requestStarts() ?? this.starts;
  }

  startRequest(): void {
    this.starts = [this.now(), this.starts[0]];
  }
}
