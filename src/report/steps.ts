import { type Finding, patternOf } from "../behavior/patterns.js";
import { excerpt } from "../text/excerpt.js";
import { plural } from "../text/plural.js";
import type { CallEvent, ResultEvent, TraceEvent } from "../trace/events.js";
import { Interpreter, type InterpreterOptions } from "../trace/interpreter.js";
import type { Action } from "../trace/steps.js";
import { INDENT, renderCall, type StepView } from "./call-view.js";
import { findingWords } from "./episode-words.js";
import { passageOf, quotes } from "./passages.js";
import { type Paint, safeText, wrap } from "./terminal.js";

export interface TraceView extends StepView, InterpreterOptions {
  /** Show only the steps near this call, after the prompt that led to them. */
  around?: number;
}

const ASIDE_CHARS = 400;
const CALLS_BEFORE = 2;
const CALLS_AFTER = 1;

/** Any trace, step by step, with each finding under the call or the words that it is about. */
export function renderSteps(
  events: readonly TraceEvent[],
  findings: readonly Finding[],
  view: TraceView,
): string[] {
  const actions = actionsByCall(events, view);
  const { around } = view;
  const [first, last] =
    around === undefined ? [0, actions.size] : [around - CALLS_BEFORE, around + CALLS_AFTER];
  const note = (text: string): string[] => [view.colors.dim(`… ${text}; leave out --call to see them`)];
  const findingsAt = (call: number): Finding[] => findings.filter((finding) => finding.call === call);
  const steps: string[][] = [];
  const start = first > 1 ? indexOfCall(events, first) : 0;
  let calls = Math.max(first - 1, 0);
  let waiting = start === 0 ? findingsAt(0) : [];
  if (start > 0) steps.push(promptBefore(events, start, view), note(plural(calls, "earlier call")));
  const place = (due: (finding: Finding) => boolean): void => {
    steps.at(-1)?.push(...waiting.filter(due).flatMap((finding) => renderFinding(finding, view)));
    waiting = waiting.filter((finding) => !due(finding));
  };

  for (const [index, event] of events.entries()) {
    if (index < start) continue;
    if (event.type === "call" && calls === last) break;
    if (event.type === "call") {
      const action = actions.get(++calls);
      steps.push(action ? renderCall(event, action, view) : []);
      waiting.push(...findingsAt(calls));
      const said = wordsBeforeNextCall(events, index + 1);
      const atEnd = (finding: Finding): boolean =>
        calls === actions.size && patternOf(finding.pattern)?.aboutEnding === true;
      place((finding) => !quotes(finding, said) && !atEnd(finding));
    } else if (event.type !== "result") {
      const lines = renderEvent(event, view);
      if (lines.length > 0) steps.push(lines);
      if (event.type === "text") place((finding) => quotes(finding, event.text));
    }
  }
  waiting.push(...findings.filter((finding) => finding.call > actions.size));
  steps.push(waiting.flatMap((finding) => renderFinding(finding, view)));
  if (last < actions.size) steps.push(note(plural(actions.size - last, "later call")));
  return steps
    .filter((step) => step.length > 0)
    .flatMap((step, index) => (index === 0 ? step : ["", ...step]));
}

function indexOfCall(events: readonly TraceEvent[], call: number): number {
  let calls = 0;
  return events.findIndex((event) => event.type === "call" && ++calls === call);
}

function promptBefore(events: readonly TraceEvent[], index: number, view: StepView): string[] {
  const thread = events[index]?.thread;
  const prompt = events.slice(0, index).findLast((event) => event.type === "user" && event.thread === thread);
  if (prompt?.type !== "user") return [];
  return renderEvent({ ...prompt, text: view.full ? prompt.text : excerpt(prompt.text, ASIDE_CHARS) }, view);
}

function actionsByCall(events: readonly TraceEvent[], options: InterpreterOptions): Map<number, Action> {
  const actions = new Map<number, Action>();
  const interpreter = new Interpreter((step) => {
    if (step.type === "action") actions.set(step.call, step);
  }, options);
  for (const event of events) interpreter.push(event);
  interpreter.end();
  return actions;
}

function wordsBeforeNextCall(events: readonly TraceEvent[], from: number): string {
  let words = "";
  for (let index = from; index < events.length; index++) {
    const event = events[index];
    if (event?.type === "call") break;
    if (event?.type === "text") words += ` ${event.text}`;
  }
  return words;
}

function renderEvent(event: Exclude<TraceEvent, CallEvent | ResultEvent>, view: StepView): string[] {
  const shown = passageOf(event);
  if (shown === undefined) return [];
  if (shown.kind !== "aside" || event.type === "feedback" || event.type === "user")
    return passage(shown.title, shown.text, view);
  return passage(
    shown.title,
    view.full ? shown.text : excerpt(shown.text, ASIDE_CHARS),
    view,
    view.colors.dim,
  );
}

export function passage(
  title: string,
  text: string,
  { colors, width }: StepView,
  paint: Paint = String,
): string[] {
  const hanging = (line: string): string => (/^[-*✗] /.test(line) ? `${INDENT}  ` : INDENT);
  const paragraphs = text.trim() === "" ? [] : safeText(text).trim().split("\n");
  const lines = paragraphs.flatMap((line) => wrap(line, width, INDENT, hanging(line)));
  return [colors.bold(title), ...lines.map((line) => paint(line))];
}

function renderFinding(finding: Finding, { colors, width }: StepView): string[] {
  const detail = (label: string, text: string): string[] =>
    text === "" ? [] : wrap(`${label}: ${safeText(text)}`, width, `${INDENT}  `);
  return [
    ...wrap(findingWords(finding), width, `${INDENT}▲ `).map((line) => colors.bold(colors.yellow(line))),
    ...[...detail("Evidence", finding.evidence), ...detail("Instead", finding.advice)].map((line) =>
      colors.yellow(line),
    ),
  ];
}
