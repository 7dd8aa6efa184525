import type { CheckEnding } from "../../behavior/checks.js";
import { type Handover, isHandover } from "../../behavior/handover.js";
import { type Finding, patternOf } from "../../behavior/patterns.js";
import { listed } from "../../policy/step.js";
import { excerpt } from "../../text/excerpt.js";
import { plural } from "../../text/plural.js";
import { safeValue } from "../../text/safe-value.js";
import type { TraceEvent } from "../../trace/events.js";
import { Interpreter } from "../../trace/interpreter.js";
import { baseName } from "../../trace/paths.js";
import type { Action, Step } from "../../trace/steps.js";
import type { StoredEpisode } from "../../transcripts/forge-run.js";
import { STATUS_WORDS } from "../call-view.js";
import { tokenWords } from "../episode-words.js";
import { passageOf, quotes } from "../passages.js";
import { safeText } from "../terminal.js";
import { diffRows, textChange } from "../text-change.js";
import type { Call, Passage, Timeline, TimelineStep, Tone } from "./model.js";

const WORDS_CHARS = 50_000;
const EPISODE_OUTPUT_CHARS = 4000;
const CHARS_A_DIFF_ROW = 10;
const ROW_CHARS = 400;
const JSON_LINE_CHARS = 160;
const MAX_CHANGES = 20;
const MAX_FIELDS = 20;
const NAMED_CHANGES = 3;

const ENDINGS: Readonly<Record<CheckEnding, [words: string, tone: Tone]>> = {
  passed: ["passed", "good"],
  failed: ["failed", "bad"],
  skipped: ["was skipped", "bad"],
  "never-started": ["could not start", "bad"],
  unfinished: ["was not seen to finish", "fair"],
  unknown: ["ran, with no clear result", "quiet"],
};

type Said = Passage & TimelineStep;

/** Lays a trace out event by event, masked and cut to size. It takes each event, and then each step made of them. */
export class TimelineBuilder {
  private readonly steps: TimelineStep[] = [];
  /** Where each call is among the steps. */
  private readonly calls: number[] = [];
  /** The agent's closing words, by the last call before them. */
  private readonly closings = new Map<number, Said[]>();
  private latestWords: Said | undefined;

  /** `outputChars` is how much of a result, an argument or a thought is kept. */
  constructor(private readonly outputChars: number) {}

  event(event: TraceEvent): void {
    if (event.type === "result") return;
    const { time } = event;
    if (event.type === "call") {
      const thread = event.thread && excerpt(event.thread, 30);
      const named = { call: this.calls.push(this.steps.length), tool: excerpt(event.tool, 80), thread, time };
      this.steps.push({ kind: "call", ...named, fields: [], changes: [], output: "", findings: [] });
      if (thread === undefined) this.latestWords = undefined;
      return;
    }
    if (event.type === "stop" && isHandover(event)) this.close(time);
    const passage = passageOf(event);
    if (passage === undefined) return;
    const most = passage.kind === "aside" && event.type !== "feedback" ? this.outputChars : WORDS_CHARS;
    const said: Said = { ...passage, text: clipped(passage.text, most).trim(), time, findings: [] };
    this.steps.push(said);
    if (event.type === "text" && event.thread === undefined) this.latestWords = said;
  }

  step(step: Step): void {
    if (step.type === "action")
      Object.assign(
        this.steps[this.calls[step.call - 1] as number] as Call,
        callParts(step, this.outputChars),
      );
  }

  finish(findings: readonly Finding[], handovers: readonly Handover[] = []): TimelineStep[] {
    for (const { call, unread, checks } of handovers) {
      const closing = this.closings.get(call)?.find(({ handover }) => handover === undefined);
      if (closing) closing.handover = { unread, checks: checks.map(checkFigure) };
    }
    const ending: TimelineStep = { kind: "note", title: "At the end", text: "", findings: [] };
    for (const [place, finding] of findings.entries())
      (this.stepOf(finding) ?? ending).findings.push({ ...safeValue(finding), place });
    return ending.findings.length > 0 ? [...this.steps, ending] : this.steps;
  }

  private close(time: string | undefined): void {
    const words: Said = this.latestWords ?? {
      kind: "note",
      title: "Stopped, with no closing words",
      text: "",
      time,
      findings: [],
    };
    if (words !== this.latestWords) this.steps.push(words);
    this.latestWords = undefined;
    const known = this.closings.get(this.calls.length) ?? [];
    this.closings.set(this.calls.length, known);
    known.push(words);
  }

  /** A finding names a call, and may be about the words after that call or about how the agent ended. */
  private stepOf(finding: Finding): TimelineStep | undefined {
    const at = this.calls[finding.call - 1];
    if (at === undefined && finding.call > 0) return undefined;
    const after = this.steps.slice(at === undefined ? 0 : at + 1, this.calls[finding.call]);
    const quoted = after.find((step) => step.kind === "says" && quotes(finding, step.text));
    const closing = patternOf(finding.pattern)?.aboutEnding
      ? this.closings.get(finding.call)?.[0]
      : undefined;
    return quoted ?? closing ?? (at === undefined ? undefined : this.steps[at]);
  }
}

function checkFigure({ command, call, ending, changedSince }: Handover["checks"][number]) {
  const [words, tone] = ENDINGS[ending];
  const names = listed(changedSince.map(baseName), NAMED_CHANGES);
  const since = changedSince.length > 0 ? `. Changed since: ${excerpt(names, 200)}` : "";
  return {
    call,
    text: excerpt(command, 200),
    detail: `${words} at call ${call}${since}`,
    tone: since && tone === "good" ? "fair" : tone,
  };
}

export function episodeTimeline(episode: StoredEpisode): Timeline {
  const { events, findings, failedChecks, feedback, tokens } = episode;
  const builder = new TimelineBuilder(EPISODE_OUTPUT_CHARS);
  const interpreter = new Interpreter((step) => builder.step(step));
  for (const event of events) {
    builder.event(event);
    interpreter.push(event);
  }
  interpreter.end();
  return {
    steps: builder.finish(findings),
    facts: tokens.input + tokens.output > 0 ? [tokenWords(tokens)] : [],
    failedChecks: failedChecks.map((failure) => clipped(failure, EPISODE_OUTPUT_CHARS)),
    feedback: clipped(feedback, WORDS_CHARS),
  };
}

function callParts({ effects, input, output, status }: Action, most: number): Partial<Call> {
  const changes = effects.flatMap((effect) => {
    const texts = textChange(effect);
    return texts && "path" in effect ? [{ path: String(effect.path), texts }] : [];
  });
  const shown = changes.slice(0, MAX_CHANGES);
  const inDiff = new Set<unknown>(shown.flatMap(({ texts }) => texts));
  const named: [string, unknown][] =
    typeof input === "object" && input !== null ? Object.entries(input) : [["input", input]];
  const unshown = named.filter(([, value]) => value !== undefined && value !== null && !inDiff.has(value));
  return {
    fields: unshown.slice(0, MAX_FIELDS).map(([name, raw]) => {
      const value = safeValue(raw, name);
      return [excerpt(name, 60), cut(typeof value === "string" ? value : jsonText(value), most)];
    }),
    changes: shown.map(({ path, texts }) => ({
      path: excerpt(path, 300),
      rows: shortDiff(...texts, Math.round(most / CHARS_A_DIFF_ROW)),
    })),
    trouble: STATUS_WORDS[status],
    output: clipped(output, most),
  };
}

function jsonText(value: unknown): string {
  const line = JSON.stringify(value);
  return line.length > JSON_LINE_CHARS ? JSON.stringify(value, null, 2) : line;
}

function shortDiff(before: string, after: string, most: number): [string, string][] {
  const rows = diffRows(before, after);
  const kept = rows
    .slice(0, most)
    .map(([mark, text]): [string, string] => [
      mark,
      text.length > ROW_CHARS ? `${text.slice(0, ROW_CHARS)}…` : text,
    ]);
  return rows.length > most ? [...kept, [" ", `… ${plural(rows.length - most, "more line")}`]] : kept;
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
