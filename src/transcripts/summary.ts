import type { SessionEvent, TraceEvent } from "../trace/events.js";
import type { FormatId, TranscriptInfo } from "./info.js";
import type { ResponseUsage } from "./usage.js";

/** A longer silence is a permission prompt or a closed laptop, and not work. */
const MAX_STEP_MILLISECONDS = 30 * 60_000;

/** Keeps what is known of a transcript as a whole: its times, its model and its tokens. */
export class TranscriptSummary {
  readonly info: TranscriptInfo;
  /** The model that is answering now. */
  model: string | undefined;
  private readonly responsesByModel = new Map<string, number>();
  private readonly usageById = new Map<string, ResponseUsage>();
  private workedMilliseconds: number | undefined;
  private latest = { time: "", milliseconds: Number.NaN };

  constructor(format: FormatId) {
    this.info = { format, damaged: { count: 0, lines: [] }, cutShort: false };
  }

  noteTime(time: string): void {
    const { info } = this;
    if (info.firstTime === undefined || time < info.firstTime) info.firstTime = time;
    if (info.lastTime === undefined || time > info.lastTime) info.lastTime = time;
  }

  noteSession({ cwd, model }: SessionEvent): void {
    this.model = model ?? this.model;
    this.info.project ??= cwd;
  }

  noteResponse(): void {
    const { model, responsesByModel } = this;
    if (model !== undefined) responsesByModel.set(model, (responsesByModel.get(model) ?? 0) + 1);
  }

  /** A response that is written in pieces reports its usage with each, and the counts only grow. */
  noteUsage(usage: ResponseUsage): void {
    if (usage.input + usage.output + usage.cacheRead + usage.cacheWrite === 0) return;
    const known = usage.id === undefined ? undefined : this.usageById.get(usage.id);
    if (known !== undefined) {
      if (usage.output >= known.output) Object.assign(known, usage, { calls: known.calls });
      return;
    }
    if (usage.id !== undefined) this.usageById.set(usage.id, usage);
    this.info.responses ??= [];
    this.info.responses.push(usage);
  }

  /** `waited`: the time up to this event was the person's. */
  clock({ time }: TraceEvent, waited: boolean): void {
    if (time === undefined || time <= this.latest.time) return;
    const milliseconds = Date.parse(time);
    const step = milliseconds - this.latest.milliseconds;
    if (!waited && step <= MAX_STEP_MILLISECONDS)
      this.workedMilliseconds = (this.workedMilliseconds ?? 0) + step;
    this.latest = { time, milliseconds };
  }

  finish(): TranscriptInfo {
    const { info, workedMilliseconds } = this;
    const [busiest] = [...this.responsesByModel].sort((a, b) => b[1] - a[1]);
    info.model = busiest?.[0] ?? this.model ?? info.model;
    if (workedMilliseconds !== undefined) info.seconds = Math.round(workedMilliseconds / 1000);
    return info;
  }
}
