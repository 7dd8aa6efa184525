import { Judge, type JudgeOptions, judgeOf } from "../behavior/judge.js";
import type { Finding } from "../behavior/patterns.js";
import type { TraceEvent } from "../trace/events.js";

/** Judges an episode as it goes, so that the agent can hear of a fault at once. */
export class Nudger {
  private readonly judge: Judge;
  private readonly waiting: Finding[] = [];
  private readonly said = new Set<string>();
  private judged = 0;

  constructor(
    private readonly events: readonly TraceEvent[],
    private readonly options: JudgeOptions = {},
  ) {
    this.judge = new Judge({ ...options, onFinding: (finding) => this.waiting.push(finding) });
  }

  /** The findings since it was last asked, or "" if there are none. */
  readonly next = (): string => {
    for (const event of this.events.slice(this.judged)) this.judge.push(event);
    this.judged = this.events.length;
    const lines = new Set(
      this.waiting
        .splice(0)
        .map(lineOf)
        .filter((line) => !this.said.has(line)),
    );
    for (const line of lines) this.said.add(line);
    return lines.size === 0 ? "" : ["Feedback on how you are working:", ...lines].join("\n");
  };

  /** What stopping now would be faulted for, or "". Like the guard, it knows the trace and the rules, and no check of the task's. */
  readonly atStop = (): string => {
    const found: Finding[] = [];
    const trial = judgeOf(this.events, { ...this.options, onFinding: (finding) => found.push(finding) });
    const earlier = found.length;
    trial.push({ type: "stop", reason: "done" });
    const lines = new Set(found.slice(earlier).map(lineOf));
    return lines.size === 0
      ? ""
      : ["Before you stop, put this right, then give your whole report again:", ...lines].join("\n");
  };
}

function lineOf({ pattern, message, advice }: Finding): string {
  return `- [${pattern}] ${advice} (${message})`;
}
