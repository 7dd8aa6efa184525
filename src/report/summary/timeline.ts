import { type Finding, patternOf } from "../../behavior/patterns.js";
import { excerpt } from "../../text/excerpt.js";
import { plural } from "../../text/plural.js";
import { safeValue } from "../../text/safe-value.js";
import type { TraceEvent } from "../../trace/events.js";
import { Interpreter, type InterpreterOptions } from "../../trace/interpreter.js";
import type { Action, Step } from "../../trace/steps.js";
import type { StoredEpisode } from "../../transcripts/forge-run.js";
import { STATUS_WORDS } from "../call-view.js";
import { tokenWords } from "../episode-words.js";
import { passageOf, quotes } from "../passages.js";
import { safeText } from "../terminal.js";
import { diffRows, textChange } from "../text-change.js";
import type { Call, Timeline, TimelineStep } from "./model.js";

const WORDS_CHARS = 6000;
const OUTPUT_CHARS = 2000;
const ASIDE_CHARS = 1200;
const DIFF_ROWS = 120;
const ROW_CHARS = 400;
const JSON_LINE_CHARS = 160;
const MAX_CHANGES = 20;
const MAX_FIELDS = 20;
/** A longer trace keeps its start, its end, and the steps around each finding. */
const WHOLE_STEPS = 400;
const END_STEPS = 30;
const NEAR_STEPS = 8;

/** Lays a trace out event by event, masked and cut to size, so that a huge one is never held whole. */
export class TimelineBuilder {
  private readonly steps: TimelineStep[] = [];
  private readonly calls: (Call & TimelineStep)[] = [];
  private readonly interpreter: Interpreter;

  constructor(options?: InterpreterOptions) {
    this.interpreter = new Interpreter((step) => this.take(step), options);
  }

  push(event: TraceEvent): void {
    if (event.type === "call") {
      const thread = event.thread && excerpt(event.thread, 30);
      const named = { call: this.calls.length + 1, tool: excerpt(event.tool, 80), thread };
      const call = { kind: "call" as const, ...named, fields: [], changes: [], output: "", findings: [] };
      this.calls.push(call);
      this.steps.push(call);
    }
    this.interpreter.push(event);
  }

  finish(findings: readonly Finding[]): TimelineStep[] {
    this.interpreter.end();
    const ending: TimelineStep = { kind: "note", title: "At the end", text: "", findings: [] };
    for (const finding of findings) (this.stepOf(finding) ?? ending).findings.push(safeValue(finding));
    return abridged(ending.findings.length > 0 ? [...this.steps, ending] : this.steps);
  }

  private take(step: Step): void {
    if (step.type === "action") Object.assign(this.calls[step.call - 1] as Call, callParts(step));
    else {
      const passage = passageOf(step);
      if (passage === undefined) return;
      const text = clipped(
        passage.text,
        passage.kind === "aside" && step.type !== "feedback" ? ASIDE_CHARS : WORDS_CHARS,
      ).trim();
      this.steps.push({ ...passage, text, findings: [] });
    }
  }

  /** A finding names a call, and may be about the words after that call or about how the agent ended. */
  private stepOf(finding: Finding): TimelineStep | undefined {
    const call = this.calls[finding.call - 1];
    if (call === undefined && finding.call > 0) return undefined;
    for (let index = call ? this.steps.indexOf(call) + 1 : 0; index < this.steps.length; index++) {
      const step = this.steps[index] as TimelineStep;
      if (step.kind === "call") break;
      if (step.kind === "says" && quotes(finding, step.text)) return step;
    }
    return call === this.calls.at(-1) && patternOf(finding.pattern)?.aboutEnding ? undefined : call;
  }
}

export function episodeTimeline(episode: StoredEpisode): Timeline {
  const { events, findings, failedChecks, feedback, tokens } = episode;
  const builder = new TimelineBuilder();
  for (const event of events) builder.push(event);
  return {
    steps: builder.finish(findings),
    facts: tokens.input + tokens.output > 0 ? [tokenWords(tokens)] : [],
    failedChecks: failedChecks.map((failure) => clipped(failure, OUTPUT_CHARS)),
    feedback: clipped(feedback, WORDS_CHARS),
  };
}

function callParts({ effects, input, output, status }: Action): Partial<Call> {
  const changes = effects.flatMap((effect) => {
    const texts = textChange(effect);
    return texts && "path" in effect ? [{ path: String(effect.path), texts }] : [];
  });
  const shown = changes.slice(0, MAX_CHANGES);
  const inDiff = new Set<unknown>(shown.flatMap(({ texts }) => texts));
  const named: [string, unknown][] =
    typeof input === "object" && input !== null ? Object.entries(input) : [["input", input]];
  const listed = named.filter(([, value]) => value !== undefined && value !== null && !inDiff.has(value));
  return {
    fields: listed.slice(0, MAX_FIELDS).map(([name, raw]) => {
      const value = safeValue(raw, name);
      return [excerpt(name, 60), cut(typeof value === "string" ? value : jsonText(value), OUTPUT_CHARS)];
    }),
    changes: shown.map(({ path, texts }) => ({ path: excerpt(path, 300), rows: shortDiff(...texts) })),
    trouble: STATUS_WORDS[status],
    output: clipped(output, OUTPUT_CHARS),
  };
}

function jsonText(value: unknown): string {
  const line = JSON.stringify(value);
  return line.length > JSON_LINE_CHARS ? JSON.stringify(value, null, 2) : line;
}

function shortDiff(before: string, after: string): [string, string][] {
  const rows = diffRows(before, after);
  const kept = rows
    .slice(0, DIFF_ROWS)
    .map(([mark, text]): [string, string] => [
      mark,
      text.length > ROW_CHARS ? `${text.slice(0, ROW_CHARS)}…` : text,
    ]);
  return rows.length > DIFF_ROWS
    ? [...kept, [" ", `… ${plural(rows.length - DIFF_ROWS, "more line")}`]]
    : kept;
}

function abridged(steps: readonly TimelineStep[]): TimelineStep[] {
  if (steps.length <= WHOLE_STEPS) return [...steps];
  const kept: TimelineStep[] = [];
  let skipped = 0;
  for (const [index, step] of steps.entries()) {
    const near = steps.slice(Math.max(0, index - NEAR_STEPS), index + NEAR_STEPS + 1);
    const atAnEnd = index < END_STEPS || index >= steps.length - END_STEPS;
    if (atAnEnd || step.kind === "prompt" || near.some(({ findings }) => findings.length > 0)) {
      const title = `${plural(skipped, "step")} with no finding left out`;
      if (skipped > 0) kept.push({ kind: "note", title, text: "", findings: [] });
      kept.push(step);
      skipped = 0;
    } else skipped++;
  }
  return kept;
}

/** Masked first, as half a key no longer looks like one. */
function clipped(text: string, most: number): string {
  return cut(safeText(text), most);
}

/** The end stays too, since a test run's verdict is there. */
function cut(text: string, most: number): string {
  if (text.length <= most * 1.1) return text;
  const tail = Math.floor(most / 3);
  const parts = [
    text.slice(0, most - tail),
    `… ${plural(text.length - most, "character")} left out …`,
    text.slice(-tail),
  ];
  return parts.join("\n");
}
