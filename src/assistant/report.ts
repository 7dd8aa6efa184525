import { isTest } from "../behavior/file-kinds.js";
import { excerpt } from "../text/excerpt.js";
import { plural } from "../text/plural.js";
import { safeLine } from "../text/safe-line.js";
import type { StopReason } from "../trace/events.js";
import type { Draft } from "./consent/draft.js";
import { type AssistantEvent, isChange, type Report, type TestsEvent } from "./events.js";
import { RUN_WARNING } from "./verify/weakened-tests.js";

const MAX_LISTED = 8;
const DOCS =
  /\.(?:md|markdown|rst|adoc)$|(?:^|\/)(?:docs?\/.*\.(?:png|jpe?g|gif|svg)|(?:readme|licen[cs]e|changelog|authors|notice)(?:\.txt)?)$/i;

const STOPS: Partial<Record<StopReason, string>> = {
  interrupted: "you stopped the turn",
  outage: "the model gave no answer",
  "call-limit": "the turn reached its limit of tool calls",
  "token-limit": "the model ran out of room",
  refusal: "the model refused to go on",
};

/** What git says at the end of a turn. */
export interface GitStanding {
  /** Uncommitted files that hold a change of this conversation. */
  own: string[];
  /** The other uncommitted files. */
  others: string[];
  /** Commits that no remote has, if this conversation made one of them. */
  unpushed: number;
  /** It made such a commit on a branch that is no longer checked out. */
  unpushedElsewhere: boolean;
  /** The names of the stash's entries that this conversation made. */
  stashed: string[];
  underWay?: string;
}

export function listed(items: readonly string[], separator = ", "): string {
  const rest = items.length - MAX_LISTED;
  return items.slice(0, MAX_LISTED).join(separator) + (rest > 0 ? ` and ${rest} more` : "");
}

export function isDocs(path: string): boolean {
  return DOCS.test(path) && !isTest(path);
}

/** After this event, an earlier test run no longer counts. An install changes only files that git ignores. */
export function affectsTests(event: AssistantEvent): boolean {
  if (!isChange(event)) return false;
  const installs = event.type === "executed" && aimsOf(event.draft).includes("install");
  return installs || !event.paths.every(isDocs);
}

/** The test run that speaks for the files as they are now. A whole run outranks a part, and a part that fails one that passes. */
export function currentTests(events: readonly AssistantEvent[]): TestsEvent | undefined {
  const runs = events.slice(events.findLastIndex(affectsTests) + 1).filter((event) => event.type === "tests");
  const stillFails = (run: TestsEvent): boolean =>
    run.outcome === "failed" && runs.findLast(({ filter }) => filter === run.filter) === run;
  return runs.findLast(({ filter }) => filter === undefined) ?? runs.findLast(stillFails) ?? runs.at(-1);
}

export function reportLines({ changed, tests, left }: Report): string[] {
  return [`Changed: ${changed}`, `Tests: ${tests}`, `Left: ${left}`];
}

/** The three lines for one request's events. `git` is absent outside a repository. */
export function buildReport(events: readonly AssistantEvent[], git: GitStanding | undefined): Report {
  const changes = events.filter(isChange).filter(({ summary }) => summary !== "");
  const run = currentTests(events);
  const edited = events.some(affectsTests);
  // An undo only returns to how things were.
  const undid = changes.some((event) => "undid" in event);
  const problems = [
    ...testProblems(events, run, edited && !undid),
    ...(git?.underWay ? [`a ${git.underWay} is under way`] : []),
    ...unapplied(events),
    ...stopped(events),
  ];
  const remarks = [...problems, ...changedRun(events), ...discarded(events)];
  // However long the list, what git still lacks is not cut off.
  const left = [listed(remarks, "; "), ...(git ? nextSteps(events, git) : [])].filter(Boolean);
  const docsOnly = changes.some(({ paths }) => paths.length > 0);
  const whyNot = edited
    ? " since the last change"
    : docsOnly
      ? ", as only docs changed"
      : ", as no file changed";
  return {
    changed: safeLine(counted(changes.map(({ summary }) => summary)).join("; ") || "nothing"),
    tests: safeLine(run ? testLine(run) : `not run${whyNot}`),
    left: safeLine(left.join("; ") || "nothing"),
    ok: problems.length === 0,
  };
}

/** Two edits of one file can have the same summary. */
function counted(summaries: readonly string[]): string[] {
  const times = new Map<string, number>();
  for (const summary of summaries) times.set(summary, (times.get(summary) ?? 0) + 1);
  return [...times].map(([summary, count]) => (count === 1 ? summary : `${summary} ×${count}`));
}

export function testLine(run: TestsEvent): string {
  const summary = excerpt(run.summary, 200);
  if (run.outcome === "none") return `not run: ${summary}`;
  const outcome = run.outcome === "failed" ? "FAILED" : "passed";
  if (run.kind === "check") return `none found; the fallback check ${outcome}: ${summary}`;
  const part =
    run.filter === run.command
      ? `by \`${excerpt(run.command, 60)}\``
      : `only "${excerpt(run.filter ?? "", 40)}"`;
  const scope = run.filter === undefined ? "" : ` (${part})`;
  return `${outcome}${scope}${run.failedBefore ? ", as before the change" : ""}: ${summary}`;
}

function testProblems(
  events: readonly AssistantEvent[],
  run: TestsEvent | undefined,
  edited: boolean,
): string[] {
  const problems = events
    .flatMap((event) => (isChange(event) ? (event.weakened ?? []) : []))
    .map((path) => `a test in ${path} was weakened, so a pass proves less`);
  if (run?.outcome === "failed") problems.unshift(failureOf(run));
  else if (edited && run?.outcome !== "passed") problems.unshift("the change is unverified");
  return [...new Set(problems)];
}

function failureOf({ kind, failures = [], failedBefore, sandboxHint }: TestsEvent): string {
  const names = listed(failures.map(({ name }) => excerpt(name, 60)));
  const what = failedBefore
    ? `${plural(failures.length, "test")} failed before the change too (${names})`
    : `not done: ${kind === "check" ? "the check fails" : "tests fail"}`;
  return sandboxHint ? `${what}, perhaps because of the sandbox` : what;
}

/** It may be just what was asked for, so it is no problem, but a pass must be read with it in mind. */
function changedRun(events: readonly AssistantEvent[]): string[] {
  const warned = events.some(
    (event) => event.type === "executed" && event.draft.warnings.some((it) => it.startsWith(RUN_WARNING)),
  );
  return warned ? ["the choice of tests to run was changed, so a pass may prove less"] : [];
}

/** Writes that were thrown away, unless the file was really changed after all. */
function discarded(events: readonly AssistantEvent[]): string[] {
  const paths = new Set<string>();
  for (const event of events) {
    if (event.type === "discarded") for (const path of event.paths) paths.add(path);
    if (isChange(event)) for (const path of event.paths) paths.delete(path);
  }
  return paths.size > 0 ? [`what a check wrote to ${listed([...paths])} was not kept`] : [];
}

const NOT_TAKEN = { declined: "declined", cancelled: "not answered", unasked: "not run, with nobody to ask" };

/** What an action achieves. The last is what it is for. */
function aimsOf(draft: Draft): string[] {
  if (draft.kind === "command") return draft.aims?.length ? draft.aims : [draft.command];
  if (draft.kind === "commit") return ["merge", "commit"];
  if (draft.kind === "move") return [draft.to, draft.from];
  return ["path" in draft ? draft.path : draft.kind];
}

/** What was tried and didn't happen, unless something later achieved the same. */
function unapplied(events: readonly AssistantEvent[]): string[] {
  const drafts = new Map<string, { draft: Draft; response: number }>();
  const open = new Map<string, { aim?: string; text: string; response: number }>();
  let response = 0;
  const note = (hash: string, what: string): void => {
    const draft = drafts.get(hash)?.draft;
    if (draft) open.set(hash, { aim: aimsOf(draft).at(-1), text: `${draft.title} (${what})`, response });
  };
  // Only what was drafted after the model heard of it can make up for a draft: one of the same review is another change.
  const mend = (aims: readonly string[], drafted = response): void => {
    for (const [key, it] of open) if (it.response < drafted && aims.includes(it.aim ?? "")) open.delete(key);
  };
  for (const event of events) {
    switch (event.type) {
      case "held":
        open.set(event.hash, { text: `${event.title} (not shown)`, response });
        break;
      case "draft":
        drafts.set(event.draft.hash, { draft: event.draft, response });
        break;
      case "result":
        response++;
        break;
      case "consent-answer":
        note(event.draft, event.answer === "approved" ? "approved, not run" : NOT_TAKEN[event.answer]);
        break;
      case "lapsed":
      case "failed":
        note(event.hash, event.type);
        break;
      case "refused":
        open.set(event.rule, { text: `${event.tool} was refused (${event.rule})`, response });
        break;
      case "blocked": {
        const text = `${event.tool}: ${excerpt(event.detail.split(/\.\s/, 1)[0] ?? "", 100)}`;
        open.set(event.aim ?? event.tool, { aim: event.aim, text, response });
        break;
      }
      case "symbols": {
        const names = listed(event.unknown.map(({ name }) => name));
        const text = `an edit to ${event.path} was dropped (unknown: ${names})`;
        if (names === "") open.delete(event.path);
        else open.set(event.path, { text, response });
        break;
      }
      case "tests":
        response++;
        if (event.outcome === "passed" && event.filter === undefined) mend(["test"]);
        break;
      case "executed":
        open.delete(event.draft.hash);
        // A command that failed is logged as executed too, if it changed files first.
        if (!event.failed) mend(aimsOf(event.draft), drafts.get(event.draft.hash)?.response);
    }
  }
  return [...new Set([...open.values()].map(({ text }) => text))];
}

function stopped(events: readonly AssistantEvent[]): string[] {
  const stop = events.findLast((event) => event.type === "stop");
  return stop === undefined || stop.reason === "done" ? [] : [STOPS[stop.reason] ?? "the turn ended early"];
}

function nextSteps(
  events: readonly AssistantEvent[],
  { own, others, unpushed, unpushedElsewhere, stashed }: GitStanding,
): string[] {
  const committed = events.some(
    (event) => event.type === "executed" && aimsOf(event.draft).includes("commit"),
  );
  const changedFiles = events.some((event) => isChange(event) && event.paths.length > 0);
  const rest = [...own, ...others];
  const steps: string[] = [];
  if (committed && rest.length > 0) steps.push(`not committed: ${listed(rest)}`);
  else if (own.length > 0) steps.push(`${changedFiles ? "the" : "an earlier"} change is not committed`);
  if (stashed.length > 0) steps.push(`work is stashed in ${listed(stashed)}`);
  if (unpushed > 0)
    steps.push(unpushed === 1 ? "the commit is not pushed" : `${unpushed} commits are not pushed`);
  if (unpushedElsewhere) steps.push("a commit on another branch is not pushed");
  return steps;
}
