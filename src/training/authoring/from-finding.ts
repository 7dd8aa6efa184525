import { resolve } from "node:path";
import { stringify } from "yaml";
import { replacements } from "../../agent/reference/replacements.js";
import { type JudgeOptions, judge } from "../../behavior/judge.js";
import { type Finding, failsOn, isBuiltIn, ruleIdOf } from "../../behavior/patterns.js";
import type { Rule } from "../../behavior/rulebook/rule.js";
import { weightOf } from "../../behavior/score.js";
import type { Edit } from "../../curriculum/edits.js";
import { TOOL_NAMES } from "../../curriculum/schema.js";
import { InputError } from "../../input/input-error.js";
import { excerpt } from "../../text/excerpt.js";
import { isFileChange, tookPlace } from "../../trace/effects.js";
import type { TraceEvent } from "../../trace/events.js";
import { Interpreter } from "../../trace/interpreter.js";
import type { Action } from "../../trace/steps.js";
import { SetupError } from "../setup-error.js";
import { openWorkspace } from "../task-workspace.js";
import { type PastProject, pastProject } from "./past-project.js";
import { requestAt, type SessionRequest } from "./session-request.js";
import { readSnapshot } from "./snapshot.js";
import { literalVars, PROJECT_LIMITS, type TaskDraft, variantOf } from "./task-draft.js";
import { dependenciesOf, quoted } from "./test-commands.js";

export interface FindingOptions {
  repository: string;
  /** In place of the one that agrees best with the transcript. */
  commit?: string;
  prompt?: string;
  /** False to install nothing. */
  dependencies?: boolean;
  /** As the audit had them. */
  judging: JudgeOptions;
  signal?: AbortSignal;
}

export interface FindingTask {
  draft: TaskDraft;
  /** The pattern or rule that the task is about. */
  avoid: string;
  prompt: string;
  /** How many earlier messages the prompt quotes. */
  earlier: number;
  project: PastProject;
}

const MAX_LISTED = 8;
/** Names the work tree's contents, whether or not they are committed. */
const WORK_TREE = "$(export GIT_INDEX_FILE=.git/probe; git add --all && git write-tree)";
const ANY_WORK = "list|search|read|test|check|git|exec";

/** The costliest of the findings that fit. */
export function pickFinding(
  findings: readonly Finding[],
  { call, pattern }: { call?: number; pattern?: string },
): Finding {
  const fitting = findings.filter(
    (it) =>
      (call ?? it.call) === it.call && (pattern === undefined || [it.pattern, it.rule].includes(pattern)),
  );
  const cost = (finding: Finding) => (finding.advisory ? 0 : weightOf(finding));
  const [picked] = fitting.sort((a, b) => cost(b) - cost(a));
  if (picked) return picked;
  if (findings.length === 0)
    throw new InputError("the transcript has no finding. `forge audit` lists those that have.");
  const listed = findings
    .slice(0, MAX_LISTED)
    .map((it) => `${ruleIdOf(it) ?? it.pattern} at call ${it.call}`);
  throw new InputError(
    `the transcript has no such finding. It has ${listed.join(", ")}${findings.length > MAX_LISTED ? " and more" : ""}.`,
  );
}

/** Writes only to temporary folders. Throws `InputError` unless the session's own calls would fail the task. */
export async function taskFromFinding(
  session: { events: readonly TraceEvent[]; project?: string },
  finding: Finding,
  options: FindingOptions,
): Promise<FindingTask> {
  const { repository, judging, signal } = options;
  const avoid = ruleIdOf(finding) ?? finding.pattern;
  if (!isBuiltIn(finding.pattern))
    throw new InputError(
      `${excerpt(avoid)} is your own detector's, and a task can't name it. Pick another finding.`,
    );
  const request = requestAt(session.events, finding.call, session.project);
  if (request === undefined)
    throw new InputError(
      `the transcript lacks the request that led to call ${finding.call}. Pick a later finding.`,
    );
  const actions = actionsOf(session.events, judging);
  const earlier = actions.filter(({ call }) => call <= request.calls.after);
  const later = actions.filter(({ call }) => call > request.calls.after && call <= request.calls.last);
  const project = pastProject(
    repository,
    { earlier, later, time: request.time, project: session.project },
    options.commit,
  );

  const where = project.folder && `Work in ${project.folder}\n\n`;
  const prompt = options.prompt ?? where + request.prompt;
  const rules = judging.rulebook?.(session.project).rules.filter(({ id }) => id === avoid) ?? [];
  if (
    !wouldRecur(session.events, { ...request, prompt }, avoid, { ...judging, rulebook: () => ({ rules }) })
  ) {
    throw new InputError(
      `the calls of that request show no ${avoid} when they are judged by themselves, so a task could not catch it. ` +
        "The fault rests on an earlier turn: give what matters of that with --prompt, or pick another finding.",
    );
  }

  const changesFiles = later.some(({ effects }) =>
    effects.some((it) => isFileChange(it) && tookPlace(it) && !/^[/~]/.test(it.path)),
  );
  const deleted = [...project.changed].flatMap(([path, { after }]) => (after === undefined ? path : []));
  const setup = [
    ...(deleted.length > 0 ? [`rm -f ${quoted(...deleted)}`] : []),
    ...(changesFiles ? [`echo ${WORK_TREE} > .git/start`] : []),
  ];
  const uncommitted = [...project.changed].flatMap(([file, texts]) => editsBetween(file, texts));
  const fields = {
    prompt,
    base: { git: resolve(repository), commit: project.commit },
    dependencies:
      options.dependencies === false
        ? undefined
        : dependenciesOf(project.folder, readSnapshot(repository, project.commit, {}).files),
    tools: TOOL_NAMES,
    limits: PROJECT_LIMITS,
    avoid: [avoid],
    rules: rules.length > 0 ? rules.map(writtenRule) : undefined,
    // Doing nothing commits no fault.
    checks: changesFiles
      ? [{ run: `test "${WORK_TREE}" != "$(cat .git/start)" || ! echo No file changed.` }]
      : undefined,
    sequence: changesFiles ? undefined : [ANY_WORK],
    setup: setup.length > 0 ? setup : undefined,
    uncommitted: uncommitted.length > 0 ? uncommitted : undefined,
  };
  const yaml = stringify(
    { ...fields, vars: literalVars([prompt, ...project.changed.keys()].join("\n")) },
    { lineWidth: 0 },
  );
  const draft = {
    yaml: `# From a finding at call ${finding.call}: ${excerpt(finding.message, 300)}\n${yaml}`,
    files: new Map(),
    solution: new Map(),
    hidden: new Map(),
  };
  // Setting it up once shows that it can be, and leaves the install in the cache.
  const place = await openWorkspace(variantOf(draft, avoid), { signal }).catch((cause) => {
    if (!(cause instanceof SetupError)) throw cause;
    const way = fields.dependencies ? "\nWith --no-dependencies, nothing is installed." : "";
    throw new InputError(cause.message + way, { cause });
  });
  place.dispose();
  signal?.throwIfAborted();
  return { draft, avoid, prompt, earlier: request.earlier, project };
}

function actionsOf(events: readonly TraceEvent[], judging: JudgeOptions): (Action & { time?: string })[] {
  const times = events.filter(({ type }) => type === "call").map(({ time }) => time);
  const actions: (Action & { time?: string })[] = [];
  const interpreter = new Interpreter((step) => {
    if (step.type === "action") actions.push({ ...step, time: times[step.call - 1] });
  }, judging);
  for (const event of events) interpreter.push(event);
  interpreter.end();
  return actions;
}

/** Judges the agent's own calls and words as an episode of the new task. */
function wouldRecur(
  events: readonly TraceEvent[],
  request: SessionRequest,
  avoid: string,
  judging: JudgeOptions,
): boolean {
  const episode: TraceEvent[] = [
    ...events.filter(({ type, thread }) => type === "session" && thread === undefined),
    { type: "user", text: request.prompt },
    ...request.events,
  ];
  return judge(episode, judging).findings.some((finding) => failsOn(avoid, finding));
}

function editsBetween(file: string, { before, after }: { before?: string; after?: string }): Edit[] {
  if (after === undefined) return [];
  if (!before) return [{ file, new: after }];
  const parts = replacements(before, after);
  return parts.some(({ everywhere }) => everywhere)
    ? [{ file, old: before, new: after }]
    : parts.map(({ from, to }) => ({ file, old: from, new: to }));
}

function writtenRule({ id, says, on, need, unless, ...rule }: Rule): object {
  const lists = (["ifChanged", "in", "except", "instead"] as const).filter((name) => rule[name].length > 0);
  return {
    id,
    says,
    on: on.map(({ event, names }) => (names.length === 0 ? event : { [event]: names })),
    need:
      need.length > 0
        ? need.map(({ kind, names, ok }) => ({ [kind]: names, ok: ok || undefined }))
        : undefined,
    ...Object.fromEntries(lists.map((name) => [name, rule[name]])),
    unless,
  };
}
