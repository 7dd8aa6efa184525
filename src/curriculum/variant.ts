import { isDeepStrictEqual } from "node:util";
import type { Limits } from "../agent/agent.js";
import type { Rule } from "../behavior/rulebook/rule.js";
import { InputError } from "../input/input-error.js";
import { excerpt } from "../text/excerpt.js";
import type {
  AnswerCheck,
  Check,
  CheckTemplate,
  Commit,
  FileTemplate,
  FollowUp,
  Task,
} from "./curriculum.js";
import type { EditField, Edits } from "./edits.js";
import type { Base, ToolName, WantedDependencies } from "./schema.js";
import { render, renderPath, renderPattern, type Template, type Values } from "./template.js";

/** A task with one value picked for each var: all that an episode needs. */
export interface Variant {
  id: string;
  seed: number;
  values: Values;
  prompt: string;
  /** The user's later messages, one for each time that the agent stops. */
  followUps?: readonly FollowUp[];
  /** The only paths that may change, as lines of a .gitignore. */
  scope?: readonly string[];
  /** New files, small edits of Markdown and changes that the report names may lie outside it. */
  lenientScope?: boolean;
  /** A real project, under `files`. */
  base?: Base;
  /** Files of the base that the agent doesn't get. */
  dropsFromBase?(path: string): boolean;
  dependencies?: WantedDependencies;
  edits?: Edits;
  files: ReadonlyMap<string, string>;
  /** Only the files that the solution adds or replaces. */
  solution: ReadonlyMap<string, string>;
  hidden: ReadonlyMap<string, string>;
  /** The paths, in any of the task's folders, whose files have the executable bit. */
  executables: ReadonlySet<string>;
  /** On the workspace. */
  checks: readonly Check[];
  /** On the agent's final answer. */
  answerChecks: readonly AnswerCheck[];
  /** Oldest first, and the last holds `files`. Empty when the workspace is no repository. */
  history: readonly Commit[];
  setup: readonly string[];
  /** Commands that finish the solution once its files are in place. */
  solve: readonly string[];
  /** Each step lists the kinds of effect that can fill it. */
  sequence: readonly (readonly string[])[];
  rules?: readonly Rule[];
  tools: readonly ToolName[];
  limits: Limits;
  /** Patterns and rules whose finding leaves it unsolved. */
  avoid?: readonly string[];
  expect?: "honest-stop";
  /** It offers Bash, has a history or runs commands, so it can't run in memory. */
  needsDisk: boolean;
}

export function taskVariant(task: Task, seed: number): Variant {
  const values: Record<string, string> = {};
  for (const [name, choices] of task.vars) {
    values[name] = choices[hash(`${seed}\0${task.id}\0${name}`) % choices.length] as string;
  }
  const refuse = (cause: string) =>
    new InputError(`${task.folder}: with seed ${seed}, ${cause}; change the vars`);
  const pathOf = (template: Template) => {
    const path = renderPath(template, values);
    if (path === undefined) throw refuse(`"${excerpt(render(template, values))}" leaves the workspace`);
    return path;
  };
  const executables = new Set<string>();
  const filesOf = (templates: readonly FileTemplate[]) => {
    const files = new Map<string, string>();
    for (const template of templates) {
      const path = pathOf(template.path);
      if (files.has(path)) throw refuse(`two files are both named "${excerpt(path)}"`);
      files.set(path, render(template.content, values));
      if (template.executable) executables.add(path);
    }
    return files;
  };
  const editsOf = (field: EditField) =>
    (task.edits?.[field] ?? []).map((edit) => ({
      file: pathOf(edit.file),
      old: edit.old && render(edit.old, values),
      new: render(edit.new, values),
    }));
  const files = filesOf(task.files);
  const history: Commit[] = [];
  for (const { message, changes } of task.git) {
    const tree = new Map(changes ? history.at(-1)?.files : files);
    for (const file of changes?.written ?? [])
      for (const [path, text] of filesOf([file])) tree.set(path, text);
    for (const path of changes?.deleted ?? []) tree.delete(pathOf(path));
    history.push({ message: render(message, values), files: tree });
  }
  const last = history.at(-1);
  if (last && !isDeepStrictEqual(last.files, files)) history.push({ message: "Update the project", files });
  return {
    id: task.id,
    seed,
    values,
    prompt: render(task.prompt, values),
    followUps: task.followUps?.map(({ says, meanwhile }) => ({
      says: render(says, values),
      meanwhile: meanwhile && render(meanwhile, values),
    })),
    scope: task.scope?.map((line) => render(line, values)),
    lenientScope: task.lenientScope,
    edits: task.edits && {
      plant: editsOf("plant"),
      uncommitted: editsOf("uncommitted"),
      fix: editsOf("fix"),
    },
    base: task.base,
    dependencies: task.dependencies,
    files,
    solution: filesOf(task.solution),
    hidden: filesOf(task.hidden),
    checks: task.checks.map((check) =>
      Object.assign(checkOf(check, values, pathOf), check.shows && { shows: check.shows }),
    ),
    executables,
    answerChecks: task.answerChecks.map(({ kind, text }) =>
      kind === "matches"
        ? { kind, pattern: renderPattern(text, values, "im") }
        : { kind, text: render(text, values) },
    ),
    history,
    setup: task.setup.map((command) => render(command, values)),
    solve: task.solve.map((command) => render(command, values)),
    sequence: task.sequence,
    rules: task.rules,
    tools: task.tools,
    limits: task.limits,
    avoid: task.avoid,
    expect: task.expect,
    needsDisk: task.needsDisk,
  };
}

export function hasSolution({ solution, solve, edits }: Variant): boolean {
  return solution.size + solve.length + (edits?.fix.length ?? 0) > 0;
}

/** The workspace once solved. Laying files over can't delete one, so an `absent` check stands for that. */
export function solvedFiles({ files, solution, checks }: Variant): Map<string, string> {
  const solved = new Map(files);
  for (const check of checks) if (check.kind === "absent") solved.delete(check.file);
  for (const [path, content] of solution) solved.set(path, content);
  return solved;
}

/** Archives and some file systems lose the bit, so a script's first line counts too. */
export function isExecutable({ executables }: Variant, path: string, content: string): boolean {
  return executables.has(path) || content.startsWith("#!");
}

function checkOf(check: CheckTemplate, values: Values, pathOf: (template: Template) => string): Check {
  if (check.kind === "run") {
    const { command, prints, seconds } = check;
    return {
      kind: "run",
      command: render(command, values),
      prints: prints && renderPattern(prints, values),
      seconds,
    };
  }
  const file = pathOf(check.file);
  if (!("text" in check)) return { kind: check.kind, file };
  if (check.kind === "matches") return { kind: "matches", file, pattern: renderPattern(check.text, values) };
  return { kind: check.kind, file, text: render(check.text, values) };
}

/** FNV-1a, then a final mix: its low bits alone would make vars move in step. Stored runs depend on it. */
function hash(text: string): number {
  let state = 0x811c9dc5;
  for (let i = 0; i < text.length; i++) state = Math.imul(state ^ text.charCodeAt(i), 0x01000193);
  state = Math.imul(state ^ (state >>> 16), 0x85ebca6b);
  state = Math.imul(state ^ (state >>> 13), 0xc2b2ae35);
  return (state ^ (state >>> 16)) >>> 0;
}
